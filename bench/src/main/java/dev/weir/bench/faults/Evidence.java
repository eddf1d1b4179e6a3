package dev.weir.bench.faults;

import dev.weir.model.Attempt;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a drill leaves behind, as an outsider sees it.
 *
 * @param results all that the results topic holds for these requests
 * @param calls how many calls the provider got, by request id
 */
public record Evidence(Set<String> requests, List<Result> results, Map<String, Integer> calls) {
    Stream<Result> finals() {
        return results.stream().filter(Result::isFinal);
    }

    long attempts(Outcome outcome) {
        return finals().mapToLong(result -> count(result, attempt -> attempt.outcome() == outcome))
                .sum();
    }

    static long count(Result result, Predicate<Attempt> which) {
        return result.attempts().stream().filter(which).count();
    }
}
