package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.cel.common.values.NullValue;
import dev.weir.model.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON values that expressions see. Each is converted when first read. An instance serves one thread. */
final class Variables {
    private static final long STEPS = 20_000_000;

    private final Function<String, @Nullable JsonNode> json;
    private final Map<String, Object> converted = new HashMap<>();
    private final IdentityHashMap<Object, SourceText> sources = new IdentityHashMap<>();
    private final WorkLimit limit;

    Variables(Function<String, @Nullable JsonNode> json) {
        this(json, STEPS);
    }

    Variables(Function<String, @Nullable JsonNode> json, long steps) {
        this.json = json;
        this.limit = new WorkLimit(steps);
    }

    /** Shared by every expression that reads these variables, so that more rules do not mean more time. */
    WorkLimit limit() {
        return limit;
    }

    Optional<Object> find(String name) {
        return Optional.ofNullable(converted.computeIfAbsent(name, _ -> {
            JsonNode value = json.apply(name);
            return value == null ? null : convert(value);
        }));
    }

    /** What an expression came to, as JSON. It is charged for, since a short expression can repeat a large value. */
    JsonNode json(Object value) {
        limit.spend(value instanceof String text ? 1 + text.length() / 16 : 1);
        if (value instanceof Map<?, ?> members) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            members.forEach((name, member) -> object.set(name.toString(), json(member)));
            return object;
        }
        if (value instanceof List<?> items) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(items.stream().map(this::json).toList());
        }
        if (value instanceof Optional<?> maybe) {
            return maybe.map(this::json).orElse(NullNode.getInstance());
        }
        if (value instanceof Number number) {
            return DecimalNode.valueOf(Decimals.exact(number));
        }
        if (value instanceof String text) {
            return TextNode.valueOf(text);
        }
        if (value instanceof Boolean flag) {
            return BooleanNode.valueOf(flag);
        }
        if (value instanceof NullValue) {
            return NullNode.getInstance();
        }
        throw new IllegalArgumentException("the result is no JSON value. Convert it with string()");
    }

    /** Whether every string and number of {@code value} occurs in the strings and numbers of {@code source}. */
    boolean appearsIn(Object value, Object source) {
        SourceText text = sources.computeIfAbsent(source, _ -> {
            List<String> passages = facts(source).map(Variables::written).toList();
            limit.spend(passages.stream().mapToLong(String::length).sum() / 16);
            return new SourceText(passages, limit);
        });
        return facts(value)
                .allMatch(fact -> fact instanceof String words ? text.has(words) : text.has(Decimals.exact(fact)));
    }

    private static Stream<Object> facts(Object value) {
        Stream.Builder<Object> facts = Stream.builder();
        addFacts(value, facts);
        return facts.build();
    }

    private static void addFacts(Object value, Stream.Builder<Object> facts) {
        if (value instanceof Map<?, ?> map) {
            map.values().forEach(member -> addFacts(member, facts));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> addFacts(item, facts));
        } else if (value instanceof String || value instanceof Number) {
            facts.add(value);
        }
    }

    /** The extra zero keeps the number 1.234 from also being read as a thousand and more. */
    private static String written(Object fact) {
        return fact instanceof BigDecimal number && number.scale() == 3 ? number + "0" : fact.toString();
    }

    private static Object convert(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> {
                Map<String, Object> members = new LinkedHashMap<>();
                node.forEachEntry((name, value) -> members.put(name, convert(value)));
                yield members;
            }
            case ARRAY -> {
                List<Object> items = new ArrayList<>(node.size());
                node.forEach(item -> items.add(convert(item)));
                yield items;
            }
            case NUMBER -> Decimals.canonical(node.decimalValue());
            case BOOLEAN -> node.booleanValue();
            case STRING -> node.textValue();
            case NULL, MISSING, BINARY, POJO -> NullValue.NULL_VALUE;
        };
    }
}
