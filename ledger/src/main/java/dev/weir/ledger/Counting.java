package dev.weir.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.ToolAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each event adds to the tallies. */
record Counting(Counts counts, boolean keepsErrors) {
    /** The step of a whole request's time. */
    static final String REQUEST = "request";

    private static final int LONGEST_PATTERN = 160;
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"?");
    private static final Pattern INDEX_OR_NUMBER = Pattern.compile("(?<![\\w.])\\d+(\\.\\d+)?");

    void count(Event event) {
        Attempt attempt = event.attempt();
        Result result = event.result();
        if (attempt != null) {
            attempt(attempt, event.call());
        } else if (Tallies.Slot.isChore(event)) {
            // It adds to what its task costs, and is nobody's request.
            if (result != null && result.isFinal()) {
                spending(result);
            }
        } else if (event.type() == Event.Type.ACCEPTED) {
            counts.add(Measure.ACCEPTED, 1);
        } else if (result != null) {
            if (result.isFinal()) {
                ending(result);
            } else {
                counts.add(Measure.CASES, 1);
            }
            if (event.isVerdict()) {
                verdict(result);
            }
        }
    }

    private void attempt(Attempt attempt, Event.@Nullable CallDetail call) {
        String kind = attempt.kind().label();
        counts.add(Measure.ATTEMPTS, 1, kind, attempt.model(), attempt.outcome().label());
        if (call != null) {
            counts.add(
                    Measure.ATTEMPT_COST, requireNonNullElse(Columns.money(call.costUsd()), 0L), kind, attempt.model());
            counts.add(Measure.LATENCY, 1, call.step().label(), attempt.model(), Histogram.bucket(attempt.latencyMs()));
        }
        if (attempt.outcome() == Outcome.CRITIC_REJECTED) {
            // Its words may quote the request, and tallies outlive the ledger's retention.
            counts.add(Measure.ERRORS, 1, "The critic rejected the answer.");
        } else if (keepsErrors && attempt.outcome().bucket().isAboutTheAnswer()) {
            attempt.errors().stream()
                    .map(Counting::pattern)
                    .distinct()
                    .forEach(pattern -> counts.add(Measure.ERRORS, 1, pattern));
        }
    }

    private void ending(Result result) {
        counts.add(Measure.ENDED, 1, result.status().label());
        long cost = spending(result);
        if (result.status() == Result.Status.SUCCESS) {
            counts.add(result.cached() ? Measure.CACHE_COST : Measure.FRESH_COST, cost);
            counts.add(Measure.CACHE_HITS, result.cached() ? 1 : 0);
        }
    }

    /** Gives the cost, which is 0 where there is no price. */
    private long spending(Result result) {
        Long cost = Columns.money(result.costUsd());
        counts.add(Measure.TOKENS_IN, result.tokensIn());
        counts.add(Measure.TOKENS_OUT, result.tokensOut());
        if (cost == null) {
            counts.add(Measure.UNPRICED, result.tokensIn() + result.tokensOut() > 0 ? 1 : 0);
            return 0;
        }
        counts.add(Measure.COST, cost);
        return cost;
    }

    private void verdict(Result result) {
        counts.add(Measure.VERDICTS, 1, result.status().label());
        if (result.failureReason() != null) {
            counts.add(Measure.REASONS, 1, result.failureReason().label());
        }
        // The time of one that waited for an approval is a person's.
        if (result.decidedBy() == null) {
            counts.add(Measure.LATENCY, 1, REQUEST, "", Histogram.bucket(result.latencyMs()));
        }
        tries(result);
        if (result.primaryModel() != null) {
            fate("model", result.primaryModel(), result.fallbackUsed(), result);
        }
        Map<String, Boolean> tools = new HashMap<>();
        result.attempts().stream()
                .filter(attempt -> attempt.kind() == Attempt.Kind.TOOL)
                .forEach(attempt -> tools.put(attempt.model(), false));
        result.actions().stream()
                .map(ToolAction::insteadOf)
                .filter(Objects::nonNull)
                .forEach(tool -> tools.put(tool, true));
        tools.forEach((tool, fellBack) -> fate("tool", tool, fellBack, result));
    }

    /** An answer's number is one more than the calls to models that came to nothing, which holds for an agent too. */
    private void tries(Result result) {
        int calls = 0;
        int wasted = 0;
        Attempt last = null;
        for (Attempt attempt : result.attempts()) {
            if (last != null
                    && last.outcome() == Outcome.RATE_LIMIT
                    && last.model().equals(attempt.model())) {
                counts.add(Measure.AFTER_RATE_LIMIT, 1, String.valueOf(attempt.outcome() == Outcome.RATE_LIMIT));
            }
            if (attempt.kind() != Attempt.Kind.TOOL) {
                calls++;
                wasted += attempt.outcome() == Outcome.SUCCESS ? 0 : 1;
            }
            last = attempt;
        }
        if (calls > 0) {
            counts.add(Measure.TRIED, 1);
            boolean answered = result.status() != Result.Status.FAILED
                    && result.validationStatus() == Result.Validation.PASSED
                    && !result.cached();
            counts.add(Measure.PASSED_AT, answered ? 1 : 0, Integer.toString(wasted + 1));
        }
    }

    private void fate(String kind, String name, boolean fellBack, Result result) {
        counts.add(Measure.FATES, 1, kind, name, "all");
        counts.add(Measure.FATES, fellBack ? 1 : 0, kind, name, "fallback");
        counts.add(Measure.FATES, result.status() == Result.Status.TRIAGE ? 1 : 0, kind, name, "triage");
        counts.add(
                Measure.FATES,
                result.status() == Result.Status.FAILED && result.failureReason() != FailureReason.CANCELLED ? 1 : 0,
                kind,
                name,
                "dlq");
    }

    /** Without the values, by which errors of one cause differ. */
    private static String pattern(String error) {
        String start = error.substring(0, Math.min(error.length(), LONGEST_PATTERN));
        return INDEX_OR_NUMBER
                .matcher(QUOTED.matcher(start).replaceAll("\"…\""))
                .replaceAll("N");
    }
}
