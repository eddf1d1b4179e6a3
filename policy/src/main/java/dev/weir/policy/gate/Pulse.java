package dev.weir.policy.gate;

import com.google.common.collect.Lists;
import dev.weir.policy.config.Model;
import dev.weir.policy.protocol.News;
import dev.weir.policy.protocol.News.Cohort;
import java.time.Duration;
import java.util.List;

/**
 * How a model's recent calls have gone, in the order in which they started.
 *
 * <p>Failures come back before answers do, so counting finished calls would condemn a healthy model at every cold
 * start. Here a call that is still running counts as healthy.
 *
 * @param since calls that started before this say nothing of the model as it is now
 * @param streak faults since the last sign of life
 * @param unanswered calls that have started since then and are still running
 * @param silentMs how long those have been too many to be chance, not counting times when no desk was heard
 * @param usualMs how long an answer takes, or 0 if there has been none
 */
public record Pulse(
        List<Cohort> cohorts, long since, int streak, int unanswered, long silentMs, long heardAt, double usualMs) {
    static final Pulse NEW = new Pulse(List.of(), 0, 0, 0, 0, 0, 0);

    private static final int SAMPLE = 20;
    private static final double BULK = 0.8;
    private static final int COHORTS_KEPT = 64;
    private static final long LEAST_SILENCE_MS = 5_000;
    private static final long LONGEST_GAP_MS = 500;
    private static final int CALLS_FOR_A_RATE = 8;

    /** A clean slate, for a circuit that has closed. */
    Pulse restarted(long now) {
        return new Pulse(List.of(), Cohort.of(now), 0, 0, 0, now, usualMs);
    }

    Pulse with(News news, long now) {
        List<Cohort> fresh =
                news.cohorts().stream().filter(cohort -> cohort.at() >= since).toList();
        List<Cohort> all = Cohort.merge(cohorts, fresh);
        List<Cohort> kept = all.subList(Math.max(0, all.size() - COHORTS_KEPT), all.size());
        News.Answers answers = news.answers();
        double latency = answers.billed() == 0 ? usualMs : Math.max(1, (double) answers.latencyMs() / answers.billed());
        double usual = usualMs == 0 ? latency : 0.9 * usualMs + 0.1 * latency;
        if (answers.alive() > 0) {
            return new Pulse(kept, since, 0, 0, 0, now, usual);
        }
        int running =
                Math.max(0, unanswered + news.permits().taken() - news.permits().released());
        // When the pipeline itself stalls, answers and reports are late alike, and the model is not to blame.
        long silent = unanswered < SAMPLE ? 0 : silentMs + Math.max(0, Math.min(LONGEST_GAP_MS, now - heardAt));
        return new Pulse(
                kept, since, streak + fresh.stream().mapToInt(Cohort::faults).sum(), running, silent, now, usual);
    }

    /** Whether the faults in {@code news}, which this pulse has taken in, show that the model is down. */
    boolean isDown(News news, int running, Model.Breaker settings, long now) {
        long windowStart = now - settings.window().toMillis();
        for (Cohort reported : news.cohorts()) {
            if (reported.faults() == 0 || reported.at() < since) {
                continue;
            }
            Cohort sample = sample(reported.at(), windowStart, Math.max(SAMPLE, Math.ceil(settings.failures() / BULK)));
            boolean bulk = sample.faults() >= settings.failures() && sample.faults() >= BULK * sample.started();
            // A fault that took so long that its cohort is gone had time to be overtaken by any answer.
            boolean inARow = streak >= settings.failures()
                    && (running == 0 || sample.started() == 0 || allFailed(reported.at(), settings.failures()));
            if (bulk || inARow) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has never answered, or has failed since it last did. */
    boolean isInDoubt() {
        return usualMs == 0 || streak > 0;
    }

    boolean isHanging(Duration timeout) {
        double patience = Math.max(3 * usualMs, Math.min(LEAST_SILENCE_MS, timeout.toMillis() / 4.0));
        return usualMs > 0 && silentMs > patience;
    }

    /** The last calls that started up to a time. */
    Cohort sample(long upTo, long notBefore) {
        return sample(upTo, notBefore, SAMPLE);
    }

    /** Whether so many calls up to a time have all failed, as far back as cohorts are kept. */
    private boolean allFailed(long upTo, int calls) {
        Cohort last = sample(upTo, 0, calls);
        return last.faults() >= last.started() && (last.started() >= calls || cohorts.size() == COHORTS_KEPT);
    }

    private Cohort sample(long upTo, long notBefore, double calls) {
        var sum = new Cohort(upTo, 0, 0, 0);
        for (Cohort cohort : Lists.reverse(cohorts)) {
            if (cohort.at() < notBefore || sum.started() >= calls) {
                break;
            }
            sum = cohort.at() <= upTo ? sum.plus(cohort) : sum;
        }
        return sum;
    }

    /** The calls per second that the provider took just before a time; 0 if too few were made to tell. */
    double acceptedRate(long before) {
        long end = Cohort.of(before);
        int accepted = 0;
        long span = 0;
        for (Cohort cohort : Lists.reverse(cohorts)) {
            if (cohort.at() >= end) {
                continue;
            }
            if (end - cohort.at() > 1_000 && accepted >= CALLS_FOR_A_RATE) {
                break;
            }
            accepted += cohort.started() - cohort.limited();
            span = end - cohort.at();
        }
        return accepted <= 0 ? 0 : accepted * 1_000.0 / Math.max(1_000, span);
    }
}
