package dev.weir.bench.harness;

import dev.weir.simulator.CallRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A part of the simulator's log, oldest first. */
public record Calls(List<CallRecord> list) {
    public Calls {
        list = List.copyOf(list);
    }

    public int count() {
        return list.size();
    }

    public Calls since(Instant start) {
        return where(call -> call.atMillis() >= start.toEpochMilli());
    }

    public Calls before(Instant end) {
        return where(call -> call.atMillis() < end.toEpochMilli());
    }

    public Calls answered() {
        return where(call -> call.status() == 200);
    }

    public Calls rateLimited() {
        return where(call -> call.status() == 429);
    }

    public long tokensIn() {
        return list.stream().mapToLong(CallRecord::tokensIn).sum();
    }

    public long tokensOut() {
        return list.stream().mapToLong(CallRecord::tokensOut).sum();
    }

    /** The least time between two calls, or zero if there are fewer. */
    public Duration shortestGap() {
        return Duration.ofMillis(IntStream.range(1, list.size())
                .mapToLong(i -> list.get(i).atMillis() - list.get(i - 1).atMillis())
                .min()
                .orElse(0));
    }

    Calls where(Predicate<CallRecord> test) {
        return new Calls(list.stream().filter(test).toList());
    }
}
