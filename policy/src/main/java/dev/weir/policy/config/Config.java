package dev.weir.policy.config;

import java.util.Map;

/** A whole configuration. Its maps keep the file's order. */
public record Config(
        KafkaSettings kafka,
        HttpSettings http,
        Limits limits,
        Map<String, Provider> providers,
        Map<String, Model> models,
        Map<String, Task> tasks) {

    public Config withKafka(KafkaSettings other) {
        return new Config(other, http, limits, providers, models, tasks);
    }
}
