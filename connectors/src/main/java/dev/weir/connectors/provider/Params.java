package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.util.List;
import java.util.function.UnaryOperator;

/** The parameters that are passed through to a provider. */
final class Params {
    private static final List<String> RESERVED = List.of("model", "messages", "contents", "stream", "stream_options");
    private static final List<String> CAP_NAMES = List.of("max_tokens", "max_completion_tokens", "max_output_tokens");

    private Params() {}

    /** A new object, with the task's parameters laid over the model's. */
    static ObjectNode of(Invocation invocation) {
        return of(invocation, UnaryOperator.identity());
    }

    /** {@code arrange} puts each layer into the dialect's shape first, so that two spellings of one parameter meet. */
    static ObjectNode of(Invocation invocation, UnaryOperator<ObjectNode> arrange) {
        ObjectNode merged = Json.MAPPER.createObjectNode();
        for (JsonText text : List.of(invocation.model().params(), invocation.taskParams())) {
            if (!text.text().equals("{}") && text.tree() instanceof ObjectNode layer) {
                layer.remove(RESERVED);
                if (invocation.maxOutputTokens() != null) {
                    layer.remove(CAP_NAMES);
                }
                overlay(merged, arrange.apply(layer));
            }
        }
        return merged;
    }

    /** Objects merge, anything else replaces, and null takes a parameter away. */
    private static void overlay(ObjectNode base, ObjectNode layer) {
        layer.forEachEntry((name, value) -> {
            if (value.isNull()) {
                base.remove(name);
            } else if (base.get(name) instanceof ObjectNode below && value instanceof ObjectNode above) {
                overlay(below, above);
            } else {
                base.set(name, value);
            }
        });
    }
}
