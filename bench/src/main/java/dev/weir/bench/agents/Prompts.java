package dev.weir.bench.agents;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import dev.weir.bench.harness.Planner;
import dev.weir.simulator.SimulatedCall;
import java.util.Comparator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The calls that one session made to its planner and to the model that summarises it. Thread-safe. */
final class Prompts {
    static final String SUMMARY = "So far the user has asked for orders to be looked up.";

    /** {@code continues} tells whether it showed the turn before. */
    private record Prompt(int turn, long atMillis, long tokens, boolean continues, boolean summarised) {}

    /** The cost of each turn in a window. */
    record Cost(double millis, double tokens) {}

    private final Queue<Prompt> plans = new ConcurrentLinkedQueue<>();
    private final Queue<Map.Entry<Long, Long>> summaryTokens = new ConcurrentLinkedQueue<>();

    /** A request's id is its batch's number and its own. */
    static int turnOf(String id) {
        return Integer.parseInt(id.substring(id.indexOf('-') + 1));
    }

    void planned(SimulatedCall call) {
        String id = Planner.requestId(call);
        int turn = turnOf(id);
        String previous = id.substring(0, id.indexOf('-') + 1) + (turn - 1) + " ";
        plans.add(new Prompt(
                turn, call.atMillis(), call.tokensIn(), turn == 0 || shows(call, previous), shows(call, SUMMARY)));
    }

    void summarised(SimulatedCall call) {
        summaryTokens.add(Map.entry(call.atMillis(), call.tokensIn()));
    }

    int summaries() {
        return summaryTokens.size();
    }

    boolean areInOrder() {
        return Comparators.isInOrder(plans, Comparator.comparingInt(Prompt::turn))
                && plans.stream().allMatch(Prompt::continues);
    }

    long withoutSummary(int fromTurn) {
        return plans.stream()
                .filter(prompt -> prompt.turn() >= fromTurn && !prompt.summarised())
                .count();
    }

    /** From the first call of one turn to the first of another, with the summaries that were asked for meanwhile. */
    Cost cost(int fromTurn, int turns) {
        Range<Long> time = Range.closedOpen(start(fromTurn), start(fromTurn + turns));
        long planning = plans.stream()
                .filter(prompt -> prompt.turn() >= fromTurn && prompt.turn() < fromTurn + turns)
                .mapToLong(Prompt::tokens)
                .sum();
        long summarising = summaryTokens.stream()
                .filter(call -> time.contains(call.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return new Cost(
                (double) (time.upperEndpoint() - time.lowerEndpoint()) / turns,
                (double) (planning + summarising) / turns);
    }

    private long start(int turn) {
        return plans.stream()
                .filter(prompt -> prompt.turn() == turn)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("turn " + turn + " never reached the planner"))
                .atMillis();
    }

    private static boolean shows(SimulatedCall call, String text) {
        return call.turns().stream().anyMatch(turn -> turn.contains(text));
    }
}
