package dev.weir.bench.promise;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What a drill leaves behind, as an outsider sees it.
 *
 * @param results all that the results topic holds
 * @param calls the provider's log, oldest first
 * @param bystanders when each request to the healthy model was sent and answered
 * @param excused times in which the pipeline itself was broken or flooded, so that anyone may wait
 * @param patience how long a bystander may wait at other times
 * @param struck whether a process died or was cut off, so that calls may be lost
 * @param outage from when the sick model's circuit had opened until the model was well
 * @param crashes instances that ended by themselves, as one does that runs out of its capped heap
 */
public record Evidence(
        Set<String> requests,
        List<Result> results,
        List<Call> calls,
        List<Range<Long>> bystanders,
        RangeSet<Long> excused,
        Duration patience,
        boolean struck,
        Range<Long> outage,
        List<String> crashes) {

    /** {@code answered} tells whether the provider gave an answer that passes the checks. */
    public record Call(String requestId, String model, long at, boolean answered) {}

    public Stream<Result> finals() {
        return results.stream().filter(Result::isFinal);
    }

    public Stream<Result> finalsOf(String task) {
        return finals().filter(result -> task.equals(result.taskType()));
    }

    public List<Call> callsTo(String model) {
        return calls.stream().filter(call -> call.model().equals(model)).toList();
    }

    public long attempts(Outcome outcome) {
        return finals().mapToLong(result -> count(result, outcome)).sum();
    }

    /** How long each bystander waited, apart from the times that are excused. */
    LongStream unexcusedWaits() {
        RangeSet<Long> counted = excused.complement();
        return bystanders.stream()
                .mapToLong(wait -> counted.subRangeSet(wait).asRanges().stream()
                        .mapToLong(part -> part.upperEndpoint() - part.lowerEndpoint())
                        .sum());
    }

    static long count(Result result, Outcome outcome) {
        return result.attempts().stream()
                .filter(attempt -> attempt.outcome() == outcome)
                .count();
    }
}
