package dev.weir.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.weir.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The API's description, with the published schemas of the records inside it. */
final class OpenApi {
    private static final Map<String, String> RECORDS = Map.of(
            "Request", "request", "Result", "result", "TriageCase", "triage_case", "CircuitStatus", "circuit_status");

    private OpenApi() {}

    static JsonNode document() {
        ObjectNode document = read(OpenApi.class, "openapi.json");
        RECORDS.forEach((name, file) -> document.withObject("/components/schemas")
                .set(
                        name,
                        read(Json.class, "schemas/json/" + file + ".schema.json")
                                .without("$schema")));
        return document;
    }

    private static ObjectNode read(Class<?> beside, String name) {
        try {
            return Json.read(Resources.toByteArray(Resources.getResource(beside, name)), ObjectNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
