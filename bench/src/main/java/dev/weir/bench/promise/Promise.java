package dev.weir.bench.promise;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.FormatMethod;
import dev.weir.bench.harness.Finding;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.run.History;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Weir promises, each as a check that names the breaches in a drill's evidence. */
public enum Promise {
    NOTHING_LOST("nothing is lost") {
        @Override
        Stream<String> breaches(Evidence evidence) {
            Map<String, Long> finals =
                    evidence.finals().collect(Collectors.groupingBy(Result::requestId, Collectors.counting()));
            return Sets.union(evidence.requests(), finals.keySet()).stream()
                    .filter(id ->
                            finals.getOrDefault(id, 0L) != (evidence.requests().contains(id) ? 1 : 0))
                    .map(id -> id + " has " + finals.getOrDefault(id, 0L) + " final results");
        }

        @Override
        String scope(Evidence evidence) {
            return format("%,d requests", evidence.requests().size());
        }
    },

    /** Every call is a listed attempt, and a good answer is asked for again only if a blow lost it. */
    NOTHING_PAID_TWICE("nothing is paid twice without cause") {
        @Override
        Stream<String> breaches(Evidence evidence) {
            Map<String, List<Evidence.Call>> calls =
                    evidence.calls().stream().collect(Collectors.groupingBy(Evidence.Call::requestId));
            return evidence.finals()
                    .filter(result -> !accountsFor(result, calls.getOrDefault(result.requestId(), List.of()))
                            || (!evidence.struck() && Evidence.count(result, Outcome.LOST) > 0))
                    .map(result -> result.requestId() + " does not account for its calls");
        }

        @Override
        String scope(Evidence evidence) {
            return format("%,d calls, %,d attempts lost", evidence.calls().size(), evidence.attempts(Outcome.LOST));
        }

        private static boolean accountsFor(Result result, List<Evidence.Call> calls) {
            long answered = calls.stream().filter(Evidence.Call::answered).count();
            // A result lists only so many attempts, and a request that probes for many minutes makes more.
            boolean listed = calls.size() <= result.attempts().size()
                    || (result.attempts().size() == History.MAX_ATTEMPTS_LISTED
                            && Background.SICK.equals(result.taskType()));
            return listed && answered <= 1 + Evidence.count(result, Outcome.LOST);
        }
    },

    NOTHING_UNCHECKED("nothing unchecked goes out, and no cap is overspent") {
        @Override
        Stream<String> breaches(Evidence evidence) {
            return evidence.results().stream()
                    .filter(result -> !Echo.holdsOnlyItsOwnAnswer(result) || !Echo.isWithinCaps(result))
                    .map(result -> result.requestId() + " has a wrong answer or is past a cap");
        }

        @Override
        String scope(Evidence evidence) {
            return format("%,d results", evidence.results().size());
        }
    },

    NOBODY_DELAYED("no request or model delays another, and memory is bounded") {

        @Override
        Stream<String> breaches(Evidence evidence) {
            return Stream.concat(
                    evidence.crashes().stream(),
                    evidence.unexcusedWaits()
                            .filter(wait -> wait > evidence.patience().toMillis())
                            .mapToObj(wait -> "a bystander waited " + wait + " ms"));
        }

        @Override
        String scope(Evidence evidence) {
            return format(
                    "%,d bystanders at times not excused, the slowest %,d ms",
                    evidence.unexcusedWaits().filter(wait -> wait > 0).count(),
                    evidence.unexcusedWaits().max().orElse(0));
        }
    },

    ONE_CLIENT("the fleet has one rate limit and one probe") {
        private static final long WINDOW_MS = 10_000;
        // A call may start a second after its time, and so fall into the next window.
        private static final long LATE_MS = 2_000;

        @Override
        Stream<String> breaches(Evidence evidence) {
            int allowed = (int) (Background.CALLS_PER_SECOND * (WINDOW_MS + LATE_MS) / 1_000);
            if (evidence.callsTo(Background.LIMITED).isEmpty()
                    || probes(evidence).isEmpty()) {
                return Stream.of("there are no calls to judge by");
            }
            return Stream.concat(
                    crowded(evidence.callsTo(Background.LIMITED), allowed, WINDOW_MS),
                    crowded(probes(evidence), 1, Background.PROBE_EVERY.toMillis()));
        }

        @Override
        String scope(Evidence evidence) {
            return format(
                    "%,d limited calls, %,d probes",
                    evidence.callsTo(Background.LIMITED).size(),
                    probes(evidence).size());
        }

        private static List<Evidence.Call> probes(Evidence evidence) {
            return evidence.callsTo(Background.SICK).stream()
                    .filter(call -> evidence.outage().contains(call.at()))
                    .toList();
        }

        private static Stream<String> crowded(List<Evidence.Call> calls, int allowed, long windowMs) {
            return IntStream.range(allowed, calls.size())
                    .filter(index ->
                            calls.get(index).at() - calls.get(index - allowed).at() < windowMs)
                    .mapToObj(index -> format(
                            "%s got over %d calls in %,d ms", calls.get(index).model(), allowed, windowMs));
        }
    };

    private final String statement;

    Promise(String statement) {
        this.statement = statement;
    }

    abstract Stream<String> breaches(Evidence evidence);

    /** How much evidence the check had. */
    abstract String scope(Evidence evidence);

    public Finding check(Evidence evidence) {
        return Finding.unless(statement, breaches(evidence).toList(), scope(evidence));
    }

    @FormatMethod
    private static String format(String format, Object... figures) {
        return String.format(Locale.ROOT, format, figures);
    }
}
