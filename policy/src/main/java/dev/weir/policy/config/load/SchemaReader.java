package dev.weir.policy.config.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.check.OutputSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** Reads a schema that stands in the configuration, or in a JSON or YAML file named relative to {@code folder}. */
record SchemaReader(Path folder, Mistakes mistakes) {

    Optional<OutputSchema> read(Setting setting) {
        Optional<JsonNode> schema =
                setting.isScalar() ? setting.text().flatMap(text -> fromText(setting, text.strip())) : setting.json();
        return schema.flatMap(json -> setting.attempt(() -> OutputSchema.compile(JsonText.of(json))));
    }

    private Optional<JsonNode> fromText(Setting setting, String text) {
        if (!text.startsWith("{")) {
            return fromFile(setting, text);
        }
        try {
            return Optional.of(parseJson(text.getBytes(UTF_8)));
        } catch (IOException e) {
            return setting.reject("is not valid JSON. Check its commas and quotation marks");
        }
    }

    private Optional<JsonNode> fromFile(Setting setting, String name) {
        if (name.contains("://")) {
            return setting.reject("is a URL, and Weir never fetches a schema. Save it beside the configuration");
        }
        try {
            Path file = folder.resolve(name);
            return name.toLowerCase(Locale.ROOT).endsWith(".json")
                    ? jsonFile(file)
                    : YamlToJson.convert(new YamlReader(file.toString(), mistakes).read(Files.readString(file)));
        } catch (NoSuchFileException e) {
            return setting.reject(
                    "names a file that does not exist: " + e.getFile() + ". Its path is relative to the configuration");
        } catch (IOException | InvalidPathException e) {
            return setting.reject("names a file that cannot be read. Check that it is a UTF-8 text file");
        }
    }

    private Optional<JsonNode> jsonFile(Path file) throws IOException {
        try {
            return Optional.of(parseJson(Files.readAllBytes(file)));
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            mistakes.add(
                    new Place(file.toString(), location == null ? 1 : Math.max(1, location.getLineNr())),
                    "not valid JSON: " + e.getOriginalMessage().split(" \\(|: ", 2)[0]
                            + ". Check the commas and quotation marks");
            return Optional.empty();
        }
    }

    private static JsonNode parseJson(byte[] json) throws IOException {
        return Json.MAPPER
                .readerFor(JsonNode.class)
                .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValue(json);
    }
}
