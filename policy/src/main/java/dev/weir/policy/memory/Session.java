package dev.weir.policy.memory;

import dev.weir.policy.machine.Stored;
import org.jspecify.annotations.Nullable;

/**
 * One conversation. Its line, turns, summary and users are rows, so no turn's cost grows with its length.
 *
 * @param line the places of its requests; the first has its turn
 * @param turns the numbers of the turns that are not yet summarised
 * @param summarising the chore that is at work on the first of them
 * @param forgottenAt a request that was accepted by then leaves no turn
 */
public record Session(
        Span line, Span turns, int users, @Nullable Summarising summarising, long forgottenAt, long expiresAt)
        implements Stored {
    static final Session NEW = new Session(new Span(0, 0), new Span(0, 0), 0, null, 0, 0);

    public record Span(long first, long end) {
        long size() {
            return end - first;
        }

        Span from(long number) {
            return new Span(number, end);
        }

        Span longer() {
            return new Span(first, end + 1);
        }
    }

    public record Summarising(String chore, long upTo) {}

    public record Waiter(String run, String task) implements Stored {}

    public record Summary(String text) implements Stored {}
}
