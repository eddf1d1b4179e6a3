package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.money.Money;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the rows that are still to be worked would cost and take, if each were answered by its first stage at once. */
public final class Estimate {
    private final Config config;
    private final Map<String, Load> loads = new LinkedHashMap<>();
    private long toWork;
    private long done;
    private long invalid;

    private record Load(long calls, long tokensIn, long tokensOut) {
        Load plus(Load more) {
            return new Load(calls + more.calls, tokensIn + more.tokensIn, tokensOut + more.tokensOut);
        }
    }

    public Estimate(Config config, Plan plan, Journal journal) {
        this.config = config;
        for (long index = 0; index < plan.size(); index++) {
            Plan.Entry entry = plan.entry(index);
            if (entry.identity() == null) {
                invalid++;
            } else if (entry.repeat() || journal.page(entry.identity()).isSettled()) {
                done++;
            } else {
                toWork++;
                add(entry);
            }
        }
    }

    public boolean hasInvalidRows() {
        return invalid > 0;
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(format("Rows: %,d to work, %,d already done, %,d invalid", toWork, done, invalid));
        long cost = 0;
        double minutes = 0;
        List<String> unpriced = new ArrayList<>();
        for (Map.Entry<String, Load> use : loads.entrySet()) {
            Model model = requireNonNull(config.models().get(use.getKey()));
            Load load = use.getValue();
            lines.add(format(
                    "%s: %,d calls, about %,d tokens in and %,d out",
                    model.name(), load.calls(), load.tokensIn(), load.tokensOut()));
            if (model.price() == null) {
                unpriced.add(model.name());
            } else {
                cost += Money.cost(model.price(), new Usage(load.tokensIn(), 0, load.tokensOut()));
            }
            minutes = Math.max(minutes, minutes(model.limits(), load));
        }
        lines.add(
                unpriced.isEmpty()
                        ? "Cost: about $"
                                + Money.toUsd(cost).setScale(4, RoundingMode.UP).toPlainString()
                        : "Cost: unknown, because there is no price for " + String.join(", ", unpriced));
        lines.add(
                minutes > 0
                        ? format(
                                "Time: at least %s, by the models' limits",
                                minutes < 2 ? format("%.0f s", 60 * minutes) : format("%,.0f min", minutes))
                        : "Time: as fast as the provider allows, since no rate limit is configured");
        lines.add(format(
                "This assumes answers of up to %d tokens, and no retry, correction or cache hit.",
                Tokens.TYPICAL_ANSWER));
        return lines;
    }

    private void add(Plan.Entry entry) {
        Task task = requireNonNull(config.tasks().get(entry.task()));
        Plan.Shape shape = requireNonNull(entry.shape());
        Map<String, Integer> pool =
                task.chain(shape.route(), shape.startAt()).getFirst().pool();
        // Rows are dealt to a pool's models in turn, by weight.
        long turn =
                toWork % pool.values().stream().mapToLong(Integer::longValue).sum();
        String name = "";
        for (Iterator<Map.Entry<String, Integer>> members = pool.entrySet().iterator(); turn >= 0; ) {
            Map.Entry<String, Integer> member = members.next();
            name = member.getKey();
            turn -= member.getValue();
        }
        Integer cap = task.maxOutputTokens() != null
                ? task.maxOutputTokens()
                : requireNonNull(config.models().get(name)).maxOutputTokens();
        int answer = Math.min(Tokens.TYPICAL_ANSWER, requireNonNullElse(cap, Integer.MAX_VALUE));
        loads.merge(name, new Load(1, shape.promptTokens(), answer), Load::plus);
        if (task.critic() != null) {
            loads.merge(
                    task.critic().model(),
                    new Load(1, (long) shape.promptTokens() + answer + Tokens.TYPICAL_ANSWER, answer / 4),
                    Load::plus);
        }
    }

    private static double minutes(Model.Allowed limits, Load load) {
        Integer requests = limits.requestsPerMinute();
        Integer tokens = limits.tokensPerMinute();
        return Math.max(
                requests == null ? 0 : (double) load.calls() / requests,
                tokens == null ? 0 : (double) (load.tokensIn() + load.tokensOut()) / tokens);
    }

    @FormatMethod
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
