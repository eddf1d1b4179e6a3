package dev.weir.policy.protocol;

import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Usage;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has happened at a desk since its last report. Its size does not grow with the traffic.
 *
 * @param arrived tickets, the refused ones too
 */
public record News(int arrived, Permits permits, Answers answers, List<Cohort> cohorts, List<Signal> signals) {
    public static final News NONE = new News(0, Permits.NONE, Answers.NONE, List.of(), List.of());

    /** Moves of permits. {@code tokenDebt} is what their calls took, or will take, beyond what the gate counted. */
    public record Permits(
            int slotsTaken, int slotsReturned, int spareTaken, int spareReturned, int released, long tokenDebt) {
        public static final Permits NONE = new Permits(0, 0, 0, 0, 0, 0);

        /** A permit that came back has become a spare. */
        public static final Permits KEPT = new Permits(0, 0, 0, -1, 0, 0);

        public int taken() {
            return slotsTaken + spareTaken;
        }

        Permits plus(Permits more) {
            return new Permits(
                    slotsTaken + more.slotsTaken,
                    slotsReturned + more.slotsReturned,
                    spareTaken + more.spareTaken,
                    spareReturned + more.spareReturned,
                    released + more.released,
                    tokenDebt + more.tokenDebt);
        }
    }

    /** Signs of life. The sums are over the replies that were {@code billed}, and {@code limits} are the latest stated. */
    public record Answers(
            int alive,
            int billed,
            long latencyMs,
            long estimated,
            long used,
            @Nullable RateLimits limits) {
        public static final Answers NONE = new Answers(0, 0, 0, 0, 0, null);

        Answers plus(Answers more) {
            return new Answers(
                    alive + more.alive,
                    billed + more.billed,
                    latencyMs + more.latencyMs,
                    estimated + more.estimated,
                    used + more.used,
                    more.limits != null ? more.limits : limits);
        }
    }

    /** The calls that started in the tenth of a second from {@code at}. Any that are not counted as bad are healthy. */
    public record Cohort(long at, int started, int faults, int limited) {
        public static final long SPAN_MS = 100;

        public static long of(long time) {
            return time - time % SPAN_MS;
        }

        /** Both lists and the result are in order of time. */
        public static List<Cohort> merge(List<Cohort> some, List<Cohort> more) {
            NavigableMap<Long, Cohort> merged = new TreeMap<>();
            Stream.concat(some.stream(), more.stream())
                    .forEach(cohort -> merged.merge(cohort.at, cohort, Cohort::plus));
            return List.copyOf(merged.values());
        }

        public Cohort plus(Cohort more) {
            return new Cohort(at, started + more.started, faults + more.faults, limited + more.limited);
        }
    }

    /** A probe's end, or a provider's complaint. Complaints of one kind merge into the latest and longest. */
    public record Signal(Symptom symptom, boolean probe, int epoch, long startedAt, long waitMs, long waitUntil) {
        boolean isLike(Signal other) {
            return symptom == other.symptom && !probe && !other.probe;
        }

        Signal plus(Signal other) {
            return new Signal(
                    symptom,
                    probe,
                    Math.max(epoch, other.epoch),
                    Math.max(startedAt, other.startedAt),
                    Math.max(waitMs, other.waitMs),
                    Math.max(waitUntil, other.waitUntil));
        }
    }

    public News withArrival() {
        return new News(arrived + 1, permits, answers, cohorts, signals);
    }

    /** With all that a permit which came back tells. */
    public News with(DeskMessage.Release release, long now) {
        Permit permit = release.permit();
        Symptom symptom = release.symptom();
        Usage usage = release.usage();
        int alive = symptom == Symptom.ALIVE ? 1 : 0;
        boolean mayHaveRun = symptom == Symptom.ALIVE || symptom == Symptom.UNKNOWN || symptom == Symptom.FAULT;
        boolean stale = symptom == Symptom.UNUSED && now > permit.startBy();
        long used = usage != null ? usage.total() : mayHaveRun || stale ? permit.charged() : 0;
        News news = with(new Permits(0, 0, 0, 0, 1, used - permit.charged()))
                .with(
                        usage == null
                                ? new Answers(alive, 0, 0, 0, 0, release.limits())
                                : new Answers(
                                        alive, 1, release.latencyMs(), permit.estimate(), used, release.limits()));
        if (symptom != Symptom.ALIVE) {
            boolean unjudged = symptom == Symptom.UNUSED || symptom == Symptom.UNKNOWN;
            news = news.with(new Cohort(
                    Cohort.of(permit.notBefore()),
                    unjudged ? -1 : 0,
                    symptom == Symptom.FAULT ? 1 : 0,
                    symptom == Symptom.RATE_LIMITED ? 1 : 0));
        }
        return permit.probe() || release.complains()
                ? news.with(new Signal(
                        symptom,
                        permit.probe(),
                        permit.epoch(),
                        permit.notBefore(),
                        release.waitMs(),
                        now + release.waitMs()))
                : news;
    }

    public News with(Permits more) {
        return new News(arrived, permits.plus(more), answers, cohorts, signals);
    }

    public News with(Answers more) {
        return new News(arrived, permits, answers.plus(more), cohorts, signals);
    }

    public News with(Cohort more) {
        return new News(arrived, permits, answers, Cohort.merge(cohorts, List.of(more)), signals);
    }

    public News with(Signal signal) {
        Signal merged = signals.stream().filter(signal::isLike).reduce(signal, Signal::plus);
        List<Signal> all = Stream.concat(signals.stream().filter(other -> !signal.isLike(other)), Stream.of(merged))
                .toList();
        return new News(arrived, permits, answers, cohorts, all);
    }
}
