package dev.weir.policy.alert;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Alerts;
import dev.weir.policy.config.Alerts.Measure;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges one task for the whole fleet, once a minute, from the reports of its censuses. */
public final class TrendMachine implements Machine<Trend, Sample> {
    /** Every partition reports at the turn of the minute. This lets them all arrive. */
    private static final long GATHER_MS = 5_000;

    private final Config config;

    public TrendMachine(Config config) {
        this.config = config;
    }

    @Override
    public char tag() {
        return 'T';
    }

    @Override
    public Class<Trend> stateType() {
        return Trend.class;
    }

    @Override
    public Class<Sample> messageType() {
        return Sample.class;
    }

    @Override
    public Trend receive(@Nullable Trend trend, Sample sample, Turn turn) {
        return requireNonNullElse(trend, Trend.NEW).with(sample, turn.now(), turn.now() + GATHER_MS);
    }

    @Override
    public long dueAt(Trend trend) {
        return trend.judgeAt();
    }

    @Override
    public Trend wake(Trend state, Turn turn) {
        Alerts alerts = config.monitoring().alerts();
        Trend trend = state.withoutOld(turn.now());
        Sample lately = trend.lately(alerts.minRequests(), turn.now());
        Sample before = trend.weekBefore(alerts.minRequests(), turn.now());
        Map<String, Long> firing = new TreeMap<>();
        for (Measure measure : Measure.values()) {
            Double setting = alerts.thresholds().get(measure);
            Comparison comparison =
                    setting == null || lately.requests() == 0 || (before == null && Comparison.needsHistory(measure))
                            ? null
                            : new Comparison(measure, setting, lately, requireNonNullElse(before, Sample.NONE));
            Long since = trend.firing().get(measure.label());
            if (since != null && comparison != null && !comparison.isWellAgain()) {
                firing.put(measure.label(), since);
            } else if (since != null) {
                String message = comparison != null
                        ? comparison.describe(turn.key())
                        : "Task " + turn.key() + " has too few requests to judge, or the alert was turned off.";
                Alert.resolved(measure.label(), turn.key(), since, message, turn)
                        .send(config.notices(), turn);
            } else if (comparison != null && lately.requests() >= alerts.minRequests() && comparison.isBad()) {
                firing.put(measure.label(), turn.now());
                Alert.firing(measure.label(), turn.key(), comparison.describe(turn.key()), comparison.figures(), turn)
                        .send(config.notices(), turn);
            }
        }
        return new Trend(
                trend.minutes(),
                trend.quarterDays(),
                firing,
                trend.minutes().isEmpty() ? NEVER : turn.now() + Trend.MINUTE_MS);
    }
}
