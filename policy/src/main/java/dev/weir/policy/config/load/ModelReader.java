package dev.weir.policy.config.load;

import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.config.Provider;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** Reads the entries of {@code models}. */
record ModelReader(Catalog<Provider> providers) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
    private static final long HIGHEST_PRICE = 1_000_000;
    private static final String PRICE_UNIT = "Give it in dollars per million tokens";

    /** Takes the place of a wrong price, so that a task's cost cap does not report it again as missing. */
    private static final Price MISTAKEN = new Price(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);

    Optional<Model> read(String name, Section model) {
        Optional<Provider> provider = provider(model);
        String id = model.get("model")
                .matching("\\S(.*\\S)?", "the provider's name for the model")
                .orElse(name);
        Price price = model.get("price").isPresent()
                ? model.get("price").section(ModelReader::price).orElse(MISTAKEN)
                : null;
        Duration timeout = model.get("timeout").positiveDuration().orElse(DEFAULT_TIMEOUT);
        Parameters parameters = Parameters.read(model);
        Model.Allowed limits = model.get("limits").section(ModelReader::limits);
        Model.ToolCalls toolCalls =
                model.get("tool_calls").choice(Model.ToolCalls.class).orElse(Model.ToolCalls.NATIVE);
        Model.Breaker circuit = model.get("circuit").section(ModelReader::circuit);
        return provider.map(found -> new Model(
                name,
                found,
                id,
                price,
                timeout,
                parameters.maxOutputTokens(),
                parameters.passedThrough(),
                limits,
                circuit,
                toolCalls));
    }

    private Optional<Provider> provider(Section model) {
        if (!model.get("provider").isPresent() && providers.names().size() <= 1) {
            return providers.sound().values().stream().findFirst();
        }
        return providers.find(
                model.require("provider", "Name one of: " + String.join(", ", providers.names())), "provider");
    }

    private static Optional<Price> price(Section price) {
        Optional<BigDecimal> input = price.require("input", PRICE_UNIT).decimal(0, HIGHEST_PRICE);
        Optional<BigDecimal> output = price.require("output", PRICE_UNIT).decimal(0, HIGHEST_PRICE);
        Optional<BigDecimal> cached = price.get("cached_input").decimal(0, HIGHEST_PRICE);
        return input.flatMap(in -> output.map(out -> new Price(in, out, cached.orElse(in))));
    }

    static Model.Allowed limits(Section limits) {
        return new Model.Allowed(
                limits.get("requests_per_minute").integer(1, Integer.MAX_VALUE).orElse(null),
                limits.get("tokens_per_minute").integer(1, Integer.MAX_VALUE).orElse(null),
                limits.get("concurrency").integer(1, Integer.MAX_VALUE).orElse(null));
    }

    static Model.Breaker circuit(Section circuit) {
        Model.Breaker usual = Model.Breaker.DEFAULT;
        return new Model.Breaker(
                circuit.get("failures").integer(1, 1_000_000).orElse(usual.failures()),
                circuit.get("window").positiveDuration().orElse(usual.window()),
                circuit.get("probe_after").positiveDuration().orElse(usual.probeAfter()),
                circuit.get("reopen_for").positiveDuration().orElse(usual.reopenFor()));
    }
}
