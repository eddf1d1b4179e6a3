package dev.weir.bench.harness;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Requests that were sent together, and what has become of them so far. Thread-safe. */
public final class Batch {
    /** A request's first result. One that goes to triage ends there, since nobody decides cases here. */
    public record Answer(
            Result.Status status, @Nullable String model, Instant at, Duration latency, Duration sinceAccepted) {}

    private final int size;
    private final Instant startedAt = Instant.now();
    private final Map<Integer, Long> sentNanos = new ConcurrentHashMap<>();
    private final Map<Integer, Answer> answers = new ConcurrentHashMap<>();
    private final AtomicInteger deadLetters = new AtomicInteger();

    public Batch(int size) {
        this.size = size;
    }

    public void sent(int index) {
        sentNanos.put(index, System.nanoTime());
    }

    public void answered(int index, Result.Status status, @Nullable String model, Instant acceptedAt) {
        Duration latency = Duration.ofNanos(System.nanoTime() - requireNonNull(sentNanos.get(index)));
        answers.putIfAbsent(
                index, new Answer(status, model, Instant.now(), latency, Duration.between(acceptedAt, Instant.now())));
    }

    void deadLettered() {
        deadLetters.incrementAndGet();
    }

    /** Gives up when no answer has come for some minutes, and leaves the missing answers for the caller to count. */
    public Batch awaitAnswers() {
        Wait.whileGrowing(this::answered, this::isDone);
        return this;
    }

    public boolean isDone() {
        return answers.size() == size;
    }

    public int answered() {
        return answers.size();
    }

    public int size() {
        return size;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public List<Answer> answers() {
        return List.copyOf(answers.values());
    }

    public long count(Result.Status status) {
        return answers.values().stream()
                .filter(answer -> answer.status() == status)
                .count();
    }

    int deadLetters() {
        return deadLetters.get();
    }

    /** Empty while a request has no answer. */
    public Optional<Instant> drainedAt() {
        return isDone() ? answers.values().stream().map(Answer::at).max(Comparator.naturalOrder()) : Optional.empty();
    }

    /** By nearest rank. A request with no answer counts as infinitely slow. */
    public double latencyMs(double quantile) {
        return quantileMs(quantile, Answer::latency);
    }

    public double quantileMs(double quantile, Function<Answer, Duration> time) {
        return answers.values().stream()
                .mapToDouble(answer -> time.apply(answer).toNanos() / 1e6)
                .sorted()
                .skip((long) Math.ceil(quantile * size) - 1)
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
    }
}
