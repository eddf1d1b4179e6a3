package dev.weir.policy.arrival;

import dev.weir.model.avro.WriterSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Avro as Confluent's serializers write it, by Avro's own writer. */
final class Framed {
    private Framed() {}

    static WriterSchema schema(String fields) {
        return new WriterSchema(
                "AVRO",
                List.of("{'type': 'record', 'name': 'R', 'fields': [%s]}"
                        .formatted(fields)
                        .replace('\'', '"')));
    }

    /** {@code datum} is in Avro's JSON encoding. */
    static byte[] of(int id, WriterSchema writer, String datum) throws IOException {
        Schema schema = new Schema.Parser().parse(writer.texts().getFirst());
        Object value = new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, datum.replace('\'', '"')));
        var bytes = new ByteArrayOutputStream();
        bytes.write(ByteBuffer.allocate(5).putInt(1, id).array());
        new GenericDatumWriter<>(schema).write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }
}
