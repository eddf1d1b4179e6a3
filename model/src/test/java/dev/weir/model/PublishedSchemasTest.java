package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The files under {@code schemas} say what the records hold, and no change to them breaks a reader of an earlier version. */
class PublishedSchemasTest {
    private static final Path PUBLISHED = Path.of("../schemas");
    private static final Path EARLIER = Path.of("src/test/resources/published");

    static Stream<Class<?>> records() {
        return Stream.of(Result.class, TriageCase.class, DeadLetter.class, Event.class, CircuitStatus.class);
    }

    static List<Path> earlierVersions() throws IOException {
        try (Stream<Path> files = Files.list(EARLIER)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("records")
    void todaysRecordsArePublished(Class<?> type) throws IOException {
        String name = RecordSchemas.fileName(type);
        Path avro = PUBLISHED.resolve("avro/" + name + ".avsc");
        Path json = PUBLISHED.resolve("json/" + name + ".schema.json");
        String avroText = SchemaFormatter.format("json/pretty", RecordSchemas.avro(type)) + "\n";
        String jsonText = RecordSchemas.json(type).toPrettyString() + "\n";
        if (Boolean.getBoolean("weir.record")) {
            Files.writeString(avro, avroText);
            Files.writeString(json, jsonText);
        }

        assertThat(avro).as("publish a changed record with -Dweir.record").hasContent(avroText);
        assertThat(json).hasContent(jsonText);
        keepVersion(name);
    }

    @Test
    void todaysRequestIsKeptAsAVersion() throws IOException {
        keepVersion("request");
    }

    @ParameterizedTest
    @MethodSource("earlierVersions")
    void noChangeIsIncompatible(Path earlier) throws IOException {
        Schema today = published(earlier.getFileName().toString().replaceFirst("-.*", ""));

        assertThat(breaks(new Schema.Parser().parse(earlier.toFile()), today)).isEmpty();
    }

    @Test
    void aRemovedFieldAChangedTypeAndANewRequiredFieldAreEachIncompatible() {
        Schema before = SchemaBuilder.record("R").fields().optionalString("a").endRecord();

        assertThat(breaks(before, SchemaBuilder.record("R").fields().endRecord()))
                .isNotEmpty();
        assertThat(breaks(
                        before,
                        SchemaBuilder.record("R").fields().optionalInt("a").endRecord()))
                .isNotEmpty();
        assertThat(breaks(
                        before,
                        SchemaBuilder.record("R")
                                .fields()
                                .optionalString("a")
                                .requiredInt("b")
                                .endRecord()))
                .isNotEmpty();
        assertThat(breaks(
                        before,
                        SchemaBuilder.record("R")
                                .fields()
                                .optionalString("a")
                                .optionalInt("b")
                                .endRecord()))
                .isEmpty();
    }

    private static List<String> breaks(Schema earlier, Schema today) {
        Stream<String> unreadable = Stream.of(
                        SchemaCompatibility.checkReaderWriterCompatibility(earlier, today),
                        SchemaCompatibility.checkReaderWriterCompatibility(today, earlier))
                .flatMap(check -> check.getResult().getIncompatibilities().stream())
                .map(Object::toString);
        List<String> kept = fields(today, "").toList();
        return Stream.concat(unreadable, fields(earlier, "").filter(field -> !kept.contains(field)))
                .toList();
    }

    /** Avro lets a field with a default go, and a reader of the JSON would miss it. */
    private static Stream<String> fields(Schema schema, String path) {
        return switch (schema.getType()) {
            case RECORD ->
                schema.getFields().stream().flatMap(field -> fields(field.schema(), path + "/" + field.name()));
            case UNION -> schema.getTypes().stream().flatMap(branch -> fields(branch, path));
            case ARRAY -> fields(schema.getElementType(), path);
            default -> Stream.of(path);
        };
    }

    private static void keepVersion(String name) throws IOException {
        Schema today = published(name);
        Path version =
                EARLIER.resolve("%s-%016x.avsc".formatted(name, SchemaNormalization.parsingFingerprint64(today)));
        if (Boolean.getBoolean("weir.record")) {
            Files.writeString(version, today + "\n");
        }
        assertThat(version).as("keep this version with -Dweir.record").exists();
    }

    private static Schema published(String name) throws IOException {
        return new Schema.Parser()
                .parse(PUBLISHED.resolve("avro/" + name + ".avsc").toFile());
    }
}
