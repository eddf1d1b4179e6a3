package dev.weir.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * One call, in the same terms whatever its dialect.
 *
 * @param system empty if there is none
 * @param turns the text of each turn, in order; in a call for embeddings, the texts to embed
 * @param schema the schema that was sent natively, if any
 * @param body the request as it was sent
 */
public record SimulatedCall(
        String model,
        String system,
        List<String> turns,
        @Nullable JsonNode schema,
        @Nullable Integer maxOutputTokens,
        @Nullable String apiKey,
        long tokensIn,
        long atMillis,
        JsonNode body) {

    /** The text of each tool result, in order, whether or not it is marked as an error. */
    public List<String> toolResults() {
        return body.path(body.has("contents") ? "contents" : "messages")
                .valueStream()
                .flatMap(SimulatedCall::toolResults)
                .map(Trees::text)
                .toList();
    }

    private static Stream<JsonNode> toolResults(JsonNode turn) {
        if (turn.path("role").asText().equals("tool")) {
            return Stream.of(turn);
        }
        return turn.path(turn.has("parts") ? "parts" : "content")
                .valueStream()
                .filter(part -> part.has("functionResponse")
                        || part.path("type").asText().equals("tool_result"));
    }

    /** A 64-bit hash of the system prompt and the turns, by which repeated calls are found. */
    public long promptHash() {
        byte[] prompt = (system + '\0' + String.join("\0", turns)).getBytes(UTF_8);
        // The processor has instructions for both, and the simulator shares it with what it measures.
        Checksum high = new CRC32();
        Checksum low = new CRC32C();
        high.update(prompt);
        low.update(prompt);
        return high.getValue() << 32 | low.getValue();
    }
}
