package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Weir promises of every request, each as a check that gives the requests for which it is broken. */
public enum Promise {
    NOTHING_LOST("every request has exactly one final result") {
        @Override
        Stream<String> broken(Evidence evidence) {
            Map<String, Long> finals =
                    evidence.finals().collect(Collectors.groupingBy(Result::requestId, Collectors.counting()));
            return Stream.concat(evidence.requests().stream(), finals.keySet().stream())
                    .filter(id -> finals.getOrDefault(id, 0L) != 1
                            || !evidence.requests().contains(id));
        }
    },

    NOTHING_PAID_TWICE("every call is a listed attempt, and none follows a success") {
        @Override
        Stream<String> broken(Evidence evidence) {
            return evidence.finals()
                    .filter(result -> evidence.calls().getOrDefault(result.requestId(), 0)
                                    > result.attempts().size()
                            || Evidence.count(result, attempt -> attempt.outcome() == Outcome.SUCCESS) > 1)
                    .map(Result::requestId);
        }
    },

    NOTHING_UNCHECKED("only a request's own checked answer goes out, within its caps") {
        @Override
        Stream<String> broken(Evidence evidence) {
            return evidence.results().stream()
                    .filter(result -> !Workload.isSound(result))
                    .map(Result::requestId);
        }
    };

    private final String statement;

    Promise(String statement) {
        this.statement = statement;
    }

    abstract Stream<String> broken(Evidence evidence);

    public Finding check(Evidence evidence) {
        List<String> broken = broken(evidence).distinct().sorted().toList();
        return Finding.of(
                statement,
                broken.isEmpty() && !evidence.requests().isEmpty(),
                "%,d of %,d break it%s",
                broken.size(),
                evidence.requests().size(),
                broken.isEmpty() ? "" : ", such as " + broken.get(0));
    }
}
