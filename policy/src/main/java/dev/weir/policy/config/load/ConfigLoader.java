package dev.weir.policy.config.load;

import dev.weir.model.Json;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Notify;
import dev.weir.policy.config.Provider;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Tool;
import dev.weir.policy.config.VectorSettings;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a configuration, checks all of it, and fills in the defaults. */
public final class ConfigLoader {
    private static final String DEFAULT_NAME = "weir.yaml";
    static final int HIGHEST_PORT = 65_535;
    static final String KAFKA_NAME = "[A-Za-z0-9._-]";
    static final String KAFKA_NAME_IS = "letters, digits, dots, dashes or underscores";
    private static final String BROKER = "(\\w+://)?[^\\s,/@]+:\\d{1,5}";

    private ConfigLoader() {}

    public static Config load(Path file, Map<String, String> env) throws ConfigException {
        return load(file, env, UnaryOperator.identity());
    }

    /** The file as {@code weir eval} runs it, with a judging task for each of the models {@code judges}. */
    public static Config loadForEval(Path file, Map<String, String> env, Collection<String> judges)
            throws ConfigException {
        return load(file, env, root -> EvalEdition.of(root, judges));
    }

    private static Config load(Path file, Map<String, String> env, UnaryOperator<Yaml> edit) throws ConfigException {
        try {
            return read(Files.readString(file), file.toString(), file.resolveSibling(""), env, edit);
        } catch (NoSuchFileException e) {
            throw new ConfigException(
                    List.of(file + ": there is no such file. Write one with \"weir init\", or name it with -c"));
        } catch (CharacterCodingException e) {
            throw new ConfigException(List.of(file + ":1: the file is not UTF-8. Save it as UTF-8"));
        } catch (IOException e) {
            throw new ConfigException(List.of(
                    file + ": the file cannot be read (" + e.getMessage() + "). Check its path and permissions"));
        }
    }

    /** Reads a configuration whose schema files are in {@code folder}. Messages call it {@code weir.yaml}. */
    public static Config parse(String yaml, Path folder, Map<String, String> env) throws ConfigException {
        return read(yaml, DEFAULT_NAME, folder, env, UnaryOperator.identity());
    }

    private static Config read(String yaml, String name, Path folder, Map<String, String> env, UnaryOperator<Yaml> edit)
            throws ConfigException {
        var mistakes = new Mistakes();
        // The edit comes first, so that what it takes out needs none of its variables.
        Yaml written = new YamlReader(name, mistakes).read(yaml);
        Yaml root = new Environment(env, mistakes).expandAll(edit.apply(written));
        var schemas = new SchemaReader(folder, mistakes);
        Config config = new Setting("", new Place(name, 1), root, mistakes).section(file -> config(file, schemas));
        if (mistakes.count() > 0) {
            throw mistakes.toException();
        }
        return config;
    }

    private static Config config(Section file, SchemaReader schemas) {
        Catalog<Provider> providers =
                Catalog.read(file.require("providers", "Add the API that serves your models"), ProviderReader::read);
        Catalog<Model> models =
                Catalog.read(file.require("models", "Add at least one model"), new ModelReader(providers)::read);
        Limits limits = file.get("limits").section(ConfigLoader::limits);
        Catalog<Tool> tools = ToolReader.read(file, models.names(), schemas, limits);
        Optional<VectorSettings> vectors =
                file.get("vectors").optionalSection(section -> MemoryReader.vectors(section, models));
        Model embedder = vectors.map(found -> models.sound().get(found.model())).orElse(null);
        var taskReader = new TaskReader(
                models,
                tools,
                embedder,
                new MemoryReader(models, file.get("vectors").isPresent()),
                schemas);
        Catalog<Task> tasks = Catalog.read(file.require("tasks", "Add at least one task"), taskReader::read);
        Map<String, Task> chores = new TreeMap<>();
        tasks.sound().values().stream()
                .filter(task -> !task.stages().isEmpty())
                .forEach(task -> chores.putAll(Chore.of(task)));
        List<String> unpriced = tasks.sound().values().stream()
                .flatMap(task -> Config.unpriced(task, models.sound(), vectors.orElse(null)).stream())
                .distinct()
                .toList();

        Setting registry = file.get("schema_registry");
        KafkaSettings kafka = file.get("kafka").section(section -> kafka(section, registry.isPresent()));
        Notify notices = file.get("notify").section(ConfigLoader::notices);
        return new Config(
                kafka,
                file.get("http").section(HttpReader::read),
                limits,
                registry.optionalSection(RegistryReader::read).orElse(null),
                new SourceReader(tasks, kafka.topicPrefix()).read(file.get("sources")),
                notices,
                MonitoringReader.read(file, notices),
                file.get("ledger").section(section -> DatabaseReader.ledger(section, kafka.applicationId())),
                providers.sound(),
                models.sound(),
                tools.sound(),
                vectors.orElse(null),
                tasks.sound(),
                chores,
                TenantReader.read(file.get("tenants"), unpriced),
                null);
    }

    private static KafkaSettings kafka(Section kafka, boolean hasRegistry) {
        KafkaSettings.Format format =
                kafka.get("format").choice(KafkaSettings.Format.class).orElse(KafkaSettings.Format.JSON);
        if (format == KafkaSettings.Format.AVRO && !hasRegistry) {
            kafka.get("format").reject("is avro, which needs a registry. Add schema_registry: {url: ...}");
        }
        String prefix = kafka.get("topic_prefix")
                .matching(KAFKA_NAME + "{0,100}", KAFKA_NAME_IS)
                .orElse("weir.");
        String stem = prefix.replaceFirst("[._-]+$", "");
        return new KafkaSettings(
                brokers(kafka.get("bootstrap_servers")),
                kafka.get("embedded_port").integer(0, HIGHEST_PORT).orElse(9092),
                prefix,
                kafka.get("application_id")
                        .matching(KAFKA_NAME + "{1,100}", KAFKA_NAME_IS)
                        .orElse(stem.isEmpty() ? "weir" : stem),
                kafka.get("partitions").integer(1, 10_000).orElse(4),
                kafka.get("replication_factor")
                        .integer(1, Short.MAX_VALUE)
                        .map(Integer::shortValue)
                        .orElse(null),
                format,
                properties(kafka.get("properties")));
    }

    private static @Nullable String brokers(Setting setting) {
        String brokers = setting.items().stream()
                .flatMap(item -> item
                        .matching(
                                "(" + BROKER + "(\\s*,\\s*" + BROKER + ")*)?",
                                "host:port. Separate several with commas")
                        .stream())
                .collect(Collectors.joining(","));
        return brokers.isEmpty() ? null : brokers;
    }

    private static Map<String, String> properties(Setting setting) {
        Map<String, String> properties = new LinkedHashMap<>();
        setting.entries().forEach((key, value) -> value.text().ifPresent(text -> properties.put(key, text)));
        return Collections.unmodifiableMap(properties);
    }

    private static Notify notices(Section notify) {
        return new Notify(
                Addresses.webhook(notify.get("slack")).orElse(null),
                Addresses.webhook(notify.get("webhook")).orElse(null),
                notify.get("slack_signing_secret")
                        .matching("\\S+", "the signing secret of the Slack app, which has no spaces")
                        .orElse(null),
                notify.get("every").positiveDuration().orElse(Duration.ofMinutes(1)));
    }

    private static Limits limits(Section limits) {
        return new Limits(
                limits.get("max_bytes").bytes(1, 64).orElse(Limits.DEFAULT.maxBytes()),
                limits.get("max_depth").integer(1, Json.DEEPEST).orElse(Limits.DEFAULT.maxDepth()));
    }
}
