package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Reply.Circumstance;
import dev.weir.policy.conversation.Usage;
import io.vertx.core.MultiMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the response to a call for {@code count} embeddings. It fails in the same ways as a chat. */
record EmbeddingReader(Classifier classifier, EmbeddingDialect dialect, int count) implements ResponseReader<Embedded> {
    /** Room for the longest vector that pgvector takes, printed with indents. */
    private static final long BYTES_PER_VECTOR = 512 << 10;

    private static final int MAX_BYTES = 64 << 20;

    /** Reads what surrounds the vectors, where errors and usage stand as they do in a chat's reply. */
    record Envelope(ReplyReader chat) implements ReplyReader {
        @Override
        public JsonNode error(JsonNode body) {
            return chat.error(body);
        }

        @Override
        public Completion completion(JsonNode body) {
            return new Completion(Outcome.SUCCESS, "", List.of(), null, null);
        }

        @Override
        public @Nullable Usage usage(JsonNode body) {
            Usage usage = chat.usage(body);
            // Some servers state only a total, and all of it is input.
            long total = Numbers.tokens(body.path("usage"), "total_tokens");
            return total > 0 ? new Usage(total, 0, 0) : usage;
        }
    }

    /** Vectors never enter a record, so the limit on a reply's size is not theirs. */
    int maxBytes() {
        return (int) Math.min(count * BYTES_PER_VECTOR, MAX_BYTES);
    }

    @Override
    public Embedded classify(int status, MultiMap headers, byte[] bytes) {
        Reply reply = classifier.classify(status, headers, bytes);
        if (reply.outcome() != Outcome.SUCCESS) {
            return new Embedded(reply, List.of());
        }
        List<float[]> vectors = dialect.vectors(ExactJson.parseOrMissing(bytes)).stream()
                .map(EmbeddingReader::floats)
                .toList();
        String flaw = flaw(vectors);
        if (flaw == null) {
            return new Embedded(reply, vectors);
        }
        return new Embedded(
                new Reply(
                        Outcome.PROVIDER_ERROR,
                        status,
                        "",
                        List.of(),
                        reply.usage(),
                        reply.waitMs(),
                        reply.rateLimits(),
                        flaw,
                        Circumstance.NONE),
                List.of());
    }

    @Override
    public Embedded fault(Outcome outcome, @Nullable Integer status, String error, Circumstance circumstance) {
        return new Embedded(classifier.fault(outcome, status, error, circumstance), List.of());
    }

    private @Nullable String flaw(List<float[]> vectors) {
        if (vectors.size() != count) {
            return "the reply has " + vectors.size() + " vectors for " + count + " texts";
        }
        for (float[] vector : vectors) {
            // Summed as pgvector does, which finds no angle where this overflows or vanishes.
            float squares = 0;
            for (float value : vector) {
                squares += value * value;
            }
            if (squares == 0 || !Float.isFinite(squares)) {
                return "a vector is missing, zero or not all finite numbers";
            }
            if (vector.length != vectors.getFirst().length) {
                return "the vectors differ in length";
            }
        }
        return null;
    }

    private static float[] floats(JsonNode values) {
        float[] vector = new float[values.size()];
        for (int at = 0; at < vector.length; at++) {
            JsonNode value = values.path(at);
            // ExactJson holds a decimal as an object that prints as its digits.
            vector[at] = value.isNumber() || value.isPojo() ? Float.parseFloat(value.asText()) : Float.NaN;
        }
        return vector;
    }
}
