package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How a provider is asked for embeddings, and where its reply has them. */
enum EmbeddingDialect {
    OPENAI {
        @Override
        String path(String basePath, String modelId) {
            return basePath + "/embeddings";
        }

        @Override
        ObjectNode body(Model model, List<String> texts) {
            ObjectNode body = params(model).put("model", model.id()).putPOJO("input", texts);
            // Only the default, a list of numbers, can be read.
            return body.without("encoding_format");
        }

        @Override
        List<JsonNode> vectors(JsonNode body) {
            JsonNode data = body.path("data");
            var ordered = new ArrayList<>(Collections.nCopies(data.size(), Json.MAPPER.missingNode()));
            for (int at = 0; at < data.size(); at++) {
                int index = data.path(at).path("index").asInt(at);
                if (index >= 0 && index < ordered.size()) {
                    ordered.set(index, data.path(at).path("embedding"));
                }
            }
            return ordered;
        }
    },

    GEMINI {
        @Override
        String path(String basePath, String modelId) {
            return GeminiRequests.path(basePath, modelId, ":batchEmbedContents");
        }

        @Override
        ObjectNode body(Model model, List<String> texts) {
            ObjectNode shared = Json.MAPPER.createObjectNode();
            params(model)
                    .forEachEntry((name, value) -> shared.set(
                            name.equals("dimensions") ? "outputDimensionality" : GeminiRequests.camelCase(name),
                            value));
            shared.put("model", GeminiRequests.resource(model.id()));
            ObjectNode body = Json.MAPPER.createObjectNode();
            ArrayNode requests = body.putArray("requests");
            for (String text : texts) {
                ObjectNode request = requests.addObject().setAll(shared);
                request.putObject("content").putArray("parts").addObject().put("text", text);
            }
            return body;
        }

        @Override
        List<JsonNode> vectors(JsonNode body) {
            return body.path("embeddings")
                    .valueStream()
                    .map(embedding -> embedding.path("values"))
                    .toList();
        }
    };

    static EmbeddingDialect of(Provider.Api api) {
        return switch (api) {
            case OPENAI -> OPENAI;
            case GEMINI -> GEMINI;
            case ANTHROPIC -> throw new IllegalArgumentException("the anthropic dialect has no embeddings");
        };
    }

    abstract String path(String basePath, String modelId);

    abstract ObjectNode body(Model model, List<String> texts);

    /** In the order of the texts. It takes JSON of any shape without throwing. */
    abstract List<JsonNode> vectors(JsonNode body);

    private static ObjectNode params(Model model) {
        return model.params().tree() instanceof ObjectNode params
                ? params.removeNulls()
                : Json.MAPPER.createObjectNode();
    }
}
