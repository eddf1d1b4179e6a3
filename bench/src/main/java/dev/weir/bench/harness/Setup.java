package dev.weir.bench.harness;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A part of Weir's configuration. Each value is the inside of a YAML flow mapping. */
public record Setup(
        Map<String, String> models, Map<String, String> tasks, Map<String, String> tenants, Map<String, String> tools) {
    public static final Setup EMPTY = new Setup(Map.of(), Map.of(), Map.of(), Map.of());

    public Setup model(String name, String settings) {
        return and(new Setup(Map.of(name, settings), Map.of(), Map.of(), Map.of()));
    }

    public Setup task(String name, String settings) {
        return and(new Setup(Map.of(), Map.of(name, settings), Map.of(), Map.of()));
    }

    public Setup tenant(String name, String settings) {
        return and(new Setup(Map.of(), Map.of(), Map.of(name, settings), Map.of()));
    }

    public Setup tool(String name, String settings) {
        return and(new Setup(Map.of(), Map.of(), Map.of(), Map.of(name, settings)));
    }

    /** Refuses a name that both use. */
    public Setup and(Setup other) {
        return new Setup(
                union(models, other.models),
                union(tasks, other.tasks),
                union(tenants, other.tenants),
                union(tools, other.tools));
    }

    String yaml(String bootstrapServers, String providerUrl) {
        return """
                kafka: {bootstrap_servers: "%s"}
                http: {port: 0}
                providers: {simulator: {base_url: "%s"}}
                """.formatted(bootstrapServers, providerUrl)
                + section("models", models)
                + section("tasks", tasks)
                + section("tenants", tenants)
                + section("tools", tools);
    }

    private static String section(String name, Map<String, String> entries) {
        return entries.isEmpty()
                ? ""
                : new TreeMap<>(entries)
                        .entrySet().stream()
                                .map(entry -> "  " + entry.getKey() + ": {" + entry.getValue() + "}\n")
                                .collect(Collectors.joining("", name + ":\n", ""));
    }

    private static Map<String, String> union(Map<String, String> one, Map<String, String> other) {
        return Stream.concat(one.entrySet().stream(), other.entrySet().stream())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
