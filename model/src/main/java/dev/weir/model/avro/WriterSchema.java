package dev.weir.model.avro;

import com.fasterxml.jackson.core.JsonFactory;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/**
 * What a registry holds under an id.
 *
 * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
 * @param texts the schemas that it refers to, and last itself
 */
public record WriterSchema(String type, List<String> texts) {
    /** Throws {@link IllegalArgumentException} for a schema whose data cannot be read. The reader is thread-safe. */
    public FrameReader reader(int maxBytes, int maxDepth) {
        if (type.equals("JSON")) {
            return framed -> Arrays.copyOfRange(framed, Frame.BYTES, framed.length);
        }
        if (!type.equals("AVRO")) {
            throw new IllegalArgumentException("its schema is " + type + ", and Weir reads Avro and JSON");
        }
        try {
            var parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
            List<Schema> parsed = texts.stream().map(parser::parse).toList();
            JsonFactory generators = AvroToJson.generators(maxDepth);
            return framed -> AvroToJson.read(parsed.getLast(), framed, generators, maxBytes);
        } catch (AvroRuntimeException e) {
            throw new IllegalArgumentException("its schema is not valid: " + e.getMessage(), e);
        }
    }

    public interface FrameReader {
        /** Throws {@link IllegalArgumentException} with the cause, if the data does not fit the schema or the limits. */
        byte[] json(byte[] framed);
    }
}
