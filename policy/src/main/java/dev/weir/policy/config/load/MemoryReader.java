package dev.weir.policy.config.load;

import dev.weir.policy.config.DatabaseAddress;
import dev.weir.policy.config.Memory;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import dev.weir.policy.config.VectorSettings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads {@code vectors}, and the keys of a task that use it or keep sessions. */
record MemoryReader(Catalog<Model> models, boolean hasVectors) {
    private static final String NEEDS_VECTORS =
            "needs a database. Add vectors: {url: ..., model: ...} at the top level";

    static Optional<VectorSettings> vectors(Section vectors, Catalog<Model> models) {
        Optional<DatabaseAddress> address = DatabaseReader.address(
                vectors, vectors.require("url", "Give one such as postgresql://localhost:5432/weir"));

        Setting setting = vectors.require("model", "Name the entry of models that makes embeddings");
        return models.find(setting, "model")
                .flatMap(model -> model.provider().dialect() == Provider.Api.ANTHROPIC
                        ? setting.<Model>reject(
                                "has a provider with no embeddings endpoint. Use the openai or the gemini dialect")
                        : Optional.of(model))
                .flatMap(model -> address.map(
                        found -> new VectorSettings(found.url(), found.username(), found.password(), model.name())));
    }

    /** {@code usualModel} writes summaries and facts unless the setting names another. */
    Optional<Memory> memory(Setting setting, @Nullable String usualModel) {
        return setting.switchedSection(memory -> {
            String model =
                    models.find(memory.get("model"), "model").map(Model::name).orElse(usualModel);
            Setting facts = memory.get("facts");
            Optional<Memory.Facts> kept = facts.isPresent()
                    ? needingVectors(facts, MemoryReader::facts)
                    : hasVectors ? facts.section(MemoryReader::facts) : Optional.empty();
            int turns = memory.get("turns").integer(1, 50).orElse(6);
            int every = memory.get("summary_every").integer(1, 50).orElse(20);
            Duration ttl = memory.get("ttl").positiveDuration().orElse(Duration.ofDays(30));
            return Optional.ofNullable(model).map(name -> new Memory(name, turns, every, ttl, kept.orElse(null)));
        });
    }

    Optional<Double> minSimilarity(Setting semantic) {
        return needingVectors(semantic, section -> Optional.of(similarity(section, 0.95)));
    }

    private <T> Optional<T> needingVectors(Setting setting, Function<Section, Optional<T>> reader) {
        return setting.switchedSection(reader)
                .flatMap(read -> hasVectors ? Optional.of(read) : setting.reject(NEEDS_VECTORS));
    }

    private static Optional<Memory.Facts> facts(Section facts) {
        return Optional.of(new Memory.Facts(
                similarity(facts, 0.78), facts.get("max").integer(1, 20).orElse(4)));
    }

    private static double similarity(Section section, double usual) {
        return section.get("min_similarity")
                .decimal(0, 1)
                .map(BigDecimal::doubleValue)
                .orElse(usual);
    }
}
