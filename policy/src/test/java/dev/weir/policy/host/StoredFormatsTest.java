package dev.weir.policy.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.WatchMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each stored record has its schema and a sample in the tree, and every sample there still opens. */
class StoredFormatsTest {
    private static final Path SCHEMAS = Path.of("src/main/resources/dev/weir/policy/host");
    private static final Path SAMPLES = Path.of("src/test/resources/stored");

    static Collection<Class<?>> types() {
        return Codec.types();
    }

    static List<Path> samples() throws IOException {
        try (Stream<Path> files = Files.list(SAMPLES)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("types")
    void todaysFormatIsRecorded(Class<?> type) throws Exception {
        Schema schema = Shape.of(type).schema();
        String name = Codec.resourceName(SchemaNormalization.parsingFingerprint64(schema));
        Path sample = SAMPLES.resolve(type.getSimpleName() + "-" + name.replace(".avsc", ".hex"));
        var value = (Stored) sampleOf(type);
        String hex = HexFormat.of().formatHex(Codec.encode(value));
        if (Boolean.getBoolean("weir.record")) {
            Files.writeString(SCHEMAS.resolve(name), SchemaNormalization.toParsingForm(schema) + "\n");
            Files.writeString(sample, hex + "\n");
        }

        assertThat(SCHEMAS.resolve(name))
                .as("record a changed format with -Dweir.record")
                .exists();
        assertThat(sample).hasContent(hex);
        assertThat(Codec.decode(Codec.encode(value), Stored.class))
                .usingRecursiveComparison()
                .isEqualTo(value);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void everyRecordedSampleOpens(Path sample) throws IOException {
        Stored value =
                Codec.decode(HexFormat.of().parseHex(Files.readString(sample).strip()), Stored.class);

        assertThat(sample.getFileName().toString()).startsWith(value.getClass().getSimpleName() + "-");
    }

    @Test
    void olderBytesAreReadByFieldNameWithWhatIsNewLeftEmpty() throws IOException {
        Schema older = SchemaBuilder.record("weir.RunMessage.Command")
                .fields()
                .requiredLong("dropped")
                .optionalString("by")
                .name("action")
                .type()
                .optional()
                .enumeration("weir.RunMessage.Action")
                .symbols("CANCEL", "APPROVE")
                .endRecord();
        var record = new GenericRecordBuilder(older)
                .set("dropped", 7L)
                .set("by", "me")
                .set(
                        "action",
                        new GenericData.EnumSymbol(
                                older.getField("action").schema().getTypes().get(1), "CANCEL"))
                .build();
        var bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(older).write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));

        assertThat(Codec.reader(older).read(DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null)))
                .isEqualTo(new RunMessage.Command(null, RunMessage.Action.CANCEL, "me", null, null));
    }

    @ParameterizedTest
    @MethodSource("types")
    void anyAvroReaderCanOpenARecord(Class<?> type) throws Exception {
        Schema schema = Shape.of(type).schema();
        byte[] bytes = Codec.encode((Stored) sampleOf(type));
        GenericRecord read = new BinaryMessageDecoder<GenericRecord>(GenericData.get(), schema).decode(bytes);

        assertThat(new BinaryMessageEncoder<GenericRecord>(GenericData.get(), schema).encode(read))
                .isEqualTo(ByteBuffer.wrap(bytes));
    }

    @Test
    void aRecordOfALaterReleaseIsNamedAsSuch() {
        byte[] bytes = Codec.encode(new WatchMessage.Tick(1));
        bytes[5]++;

        assertThatThrownBy(() -> Codec.decode(bytes, Stored.class)).hasMessageContaining("newer release");
    }

    private static Object sampleOf(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? List.of(sampleOf(arguments[0]))
                    : Map.of("key", sampleOf(arguments[1]));
        }
        Class<?> raw = (Class<?>) type;
        if (raw.isRecord()) {
            List<Object> values = new ArrayList<>();
            for (RecordComponent component : raw.getRecordComponents()) {
                values.add(sampleOf(component.getGenericType()));
            }
            Class<?>[] parameters = Stream.of(raw.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            return raw.getDeclaredConstructor(parameters).newInstance(values.toArray());
        }
        return raw.isEnum()
                ? raw.getEnumConstants()[0]
                : scalar(raw.getSimpleName().toLowerCase(Locale.ROOT));
    }

    private static Object scalar(String type) {
        return switch (type) {
            case "string" -> "tëxt";
            case "int", "integer" -> 7;
            case "long" -> 1L << 40;
            case "double" -> 0.5;
            case "boolean" -> true;
            case "byte[]" -> new byte[] {0, -1};
            default -> throw new AssertionError("No sample for " + type);
        };
    }
}
