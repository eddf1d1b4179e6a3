package dev.weir.policy.config.load;

import dev.weir.policy.check.Expression;
import dev.weir.policy.config.Source;
import dev.weir.policy.config.Task;
import dev.weir.policy.request.RequestFields;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the entries of {@code sources}. {@code prefix} is that of Weir's own topics. */
record SourceReader(Catalog<Task> tasks, String prefix) {
    private static final String NAME = ConfigLoader.KAFKA_NAME + "{1,200}";
    private static final List<String> WEIRS_TOPICS = List.of(
            "requests",
            "triage",
            "dlq",
            "events",
            "circuits",
            "cases",
            "replays",
            "accepted",
            "attempts",
            "classified",
            "retry",
            "fallback",
            "gate",
            "cache",
            "commands");

    Map<String, Source> read(Setting list) {
        Map<String, Source> sources = new LinkedHashMap<>();
        for (Setting item : list.items()) {
            item.section(this::source)
                    .filter(source -> sources.putIfAbsent(source.name(), source) != null)
                    .ifPresent(repeat -> item.reject(
                            "has the name of an earlier source, " + repeat.name() + ". Give it a name of its own"));
        }
        return Collections.unmodifiableMap(sources);
    }

    private Optional<Source> source(Section source) {
        Setting named = source.require("topic", "Name the topic to read");
        Optional<String> topic = named.matching(NAME, ConfigLoader.KAFKA_NAME_IS)
                .flatMap(name -> WEIRS_TOPICS.stream().map(prefix::concat).anyMatch(name::equals)
                        ? named.reject("is one of Weir's. Name a topic of your own")
                        : Optional.of(name));
        Optional<String> name = source.get("name").matching(NAME, ConfigLoader.KAFKA_NAME_IS);
        Optional<String> task = tasks.names().size() == 1 && !source.get("task").isPresent()
                ? tasks.names().stream().findAny()
                : tasks.find(source.require("task", "Name the task that its records go to"), "task")
                        .map(Task::name);
        Source.Start start = source.get("start").choice(Source.Start.class).orElse(Source.Start.LATEST);
        Source.Format format = source.get("format").choice(Source.Format.class).orElse(Source.Format.AUTO);
        Optional<Expression> when =
                source.get("when").parsed(text -> Expression.compile(text, Source.KEY, Source.VALUE, Source.HEADERS));
        if (topic.equals(Optional.of(prefix + "results")) && !source.get("when").isPresent()) {
            named.reject(
                    "is where this source's own results go. Add a condition that leaves them out, such as when: value.task_type == 'first'");
        }
        Map<String, Expression> fields = new LinkedHashMap<>();
        for (String field : RequestFields.ALL) {
            if (!field.equals("task_type")) {
                source.get(field)
                        .parsed(text -> Expression.compileValue(text, Source.KEY, Source.VALUE, Source.HEADERS))
                        .ifPresent(expression -> fields.put(field, expression));
            }
        }
        if (fields.containsKey("input") && fields.containsKey("messages")) {
            source.get("messages").reject("cannot go with input. Keep one of the two");
        }
        return topic.flatMap(found -> task.map(target -> new Source(
                name.orElse(found),
                found,
                target,
                start,
                format,
                when.orElse(null),
                Collections.unmodifiableMap(fields))));
    }
}
