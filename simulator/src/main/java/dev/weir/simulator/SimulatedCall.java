package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call, in the same terms whatever its dialect.
 *
 * @param system empty if there is none
 * @param turns the text of each turn, in order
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

    /** A 64-bit FNV-1a hash of the system prompt and the turns, by which repeated calls are found. */
    public long promptHash() {
        long hash = hash(0xcbf29ce484222325L, system);
        for (String turn : turns) {
            hash = hash(hash, turn);
        }
        return hash;
    }

    private static long hash(long start, String text) {
        long prime = 0x100000001b3L;
        long hash = (start ^ text.length()) * prime;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * prime;
        }
        return hash;
    }
}
