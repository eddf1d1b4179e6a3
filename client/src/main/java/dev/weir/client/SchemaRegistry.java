package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.model.Json;
import dev.weir.model.avro.WriterSchema;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The three calls that Weir makes to a registry with Confluent's REST API. Thread-safe. */
public final class SchemaRegistry {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int SUBJECT_NOT_FOUND = 40401;
    private static final int SCHEMA_NOT_FOUND = 40403;
    private static final int MOST_REFERENCES = 100;
    private static final int LONGEST_COMPLAINT = 300;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String url;
    private final @Nullable String authorization;

    /** The registry did not do what was asked. Unless it has {@link #refused}, it may if it is asked again. */
    public static final class Failure extends IOException {
        private final int status;
        private final int code;

        private Failure(String message, int status, int code) {
            super(message);
            this.status = status;
            this.code = code;
        }

        public boolean refused() {
            return status / 100 == 4 && status != 408 && status != 429;
        }
    }

    private SchemaRegistry(String url, @Nullable String authorization) {
        this.url = url.replaceFirst("/+$", "");
        this.authorization = authorization;
    }

    public static SchemaRegistry at(String url) {
        return new SchemaRegistry(url, null);
    }

    public SchemaRegistry withLogin(String username, String password) {
        return new SchemaRegistry(
                url, "Basic " + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8)));
    }

    public SchemaRegistry withToken(String token) {
        return new SchemaRegistry(url, "Bearer " + token);
    }

    /** Empty only if the registry itself says that it has no such id. A proxy's 404 is a failure. */
    public Optional<WriterSchema> schema(int id) throws Failure {
        JsonNode found;
        try {
            found = call("/schemas/ids/" + id, null);
        } catch (Failure e) {
            if (e.code == SCHEMA_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
        List<String> texts = new ArrayList<>();
        collect(found, texts, new HashSet<>());
        return Optional.of(new WriterSchema(found.path("schemaType").asText("AVRO"), texts));
    }

    /** The id of a topic's value schema. It is looked up first, so that a schema which is there needs no right to write. */
    public int idOf(String topic, String schema, boolean register) throws Failure {
        String subject = topic + "-value";
        Map<String, String> body = Map.of("schema", schema);
        try {
            return id(call("/subjects/" + encode(subject), body));
        } catch (Failure e) {
            if (e.code != SUBJECT_NOT_FOUND && e.code != SCHEMA_NOT_FOUND) {
                throw e;
            }
            if (!register) {
                throw new Failure(
                        "The subject " + subject + " lacks Weir's schema, and registering is turned off.",
                        e.status,
                        e.code);
            }
            return id(call("/subjects/" + encode(subject) + "/versions", body));
        }
    }

    @Override
    public String toString() {
        return url;
    }

    private void collect(JsonNode schema, List<String> texts, Set<String> seen) throws Failure {
        for (JsonNode reference : schema.path("references")) {
            String path = "/subjects/" + encode(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt();
            if (seen.size() < MOST_REFERENCES && seen.add(path)) {
                collect(call(path, null), texts, seen);
            }
        }
        if (!schema.path("schema").isTextual()) {
            throw notARegistry();
        }
        texts.add(schema.path("schema").textValue());
    }

    private int id(JsonNode answer) throws Failure {
        if (!answer.path("id").isInt()) {
            throw notARegistry();
        }
        return answer.path("id").intValue();
    }

    private Failure notARegistry() {
        return new Failure(url + " does not answer as a schema registry does.", 0, 0);
    }

    private JsonNode call(String path, @Nullable Object body) throws Failure {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .header("accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            request.header("authorization", authorization);
        }
        if (body != null) {
            request.header("content-type", "application/vnd.schemaregistry.v1+json")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)));
        }
        var sending = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        HttpResponse<byte[]> response;
        try {
            response = sending.copy()
                    .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            sending.cancel(true);
            throw new Failure("The schema registry at " + url + " does not answer (" + e.getCause() + ").", 0, 0);
        }
        JsonNode answer = parse(response.body());
        if (response.statusCode() / 100 != 2) {
            String words = answer.path("message").asText();
            throw new Failure(
                    "The schema registry at %s answers %s with HTTP %d. %s"
                            .formatted(
                                    url,
                                    path,
                                    response.statusCode(),
                                    words.substring(0, Math.min(words.length(), LONGEST_COMPLAINT)))
                            .strip(),
                    response.statusCode(),
                    answer.path("error_code").asInt());
        }
        return answer;
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    private static String encode(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }
}
