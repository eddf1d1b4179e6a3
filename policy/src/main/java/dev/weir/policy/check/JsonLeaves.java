package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the scalars of a value that meet a condition, and says where they are. */
final class JsonLeaves {
    record Leaf(String path, JsonNode value) {}

    private final Predicate<JsonNode> wanted;
    private final Deque<Object> steps = new ArrayDeque<>();
    private final List<Leaf> found = new ArrayList<>();

    private JsonLeaves(Predicate<JsonNode> wanted) {
        this.wanted = wanted;
    }

    /** The first {@link Errors#MOST} matches, in document order. */
    static List<Leaf> find(JsonNode root, Predicate<JsonNode> wanted) {
        var search = new JsonLeaves(wanted);
        search.visit(root);
        return search.found;
    }

    private void visit(JsonNode node) {
        if (node.isObject()) {
            node.properties().forEach(field -> descend(field.getKey(), field.getValue()));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                descend(i, node.get(i));
            }
        } else if (wanted.test(node)) {
            found.add(new Leaf(path(), node));
        }
    }

    private void descend(Object step, JsonNode child) {
        if (found.size() < Errors.MOST) {
            steps.addLast(step);
            visit(child);
            steps.removeLast();
        }
    }

    private String path() {
        return steps.stream()
                .map(step -> step instanceof Integer ? "[" + step + "]" : "." + step)
                .collect(Collectors.joining("", "$", ""));
    }
}
