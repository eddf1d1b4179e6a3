package dev.weir.app.eval;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.Labelled;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.protocol.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a case's calls meet in place of the provider.
 *
 * @param model null for any
 * @param count how many calls meet it
 */
record Fault(@Nullable String model, Kind kind, int count) {
    static final int ALWAYS = Integer.MAX_VALUE;

    private static final String ERROR = "Injected by the eval.";
    /** A rate limit that stated no wait would be waited out for seconds. */
    private static final long RETRY_AFTER_MS = 100;
    /** Where a call with no cap is taken to have been cut off. The retry gets twice as many. */
    private static final int CUT_AT_TOKENS = 2_048;

    enum Kind implements Labelled {
        RATE_LIMIT(Outcome.RATE_LIMIT, 429),
        TIMEOUT(Outcome.TIMEOUT, null),
        OUTAGE(Outcome.PROVIDER_ERROR, 503),
        QUOTA(Outcome.QUOTA, 429),
        CONTEXT_OVERFLOW(Outcome.CONTEXT_OVERFLOW, 400),
        MODEL_UNAVAILABLE(Outcome.MODEL_UNAVAILABLE, 404),
        AUTH(Outcome.AUTH, 401),
        REFUSAL(Outcome.SAFETY_REFUSAL, 200),
        EMPTY_ANSWER(Outcome.EMPTY_ANSWER, 200),
        TRUNCATED(Outcome.TRUNCATED, 200);

        private final Outcome outcome;
        private final @Nullable Integer status;

        Kind(Outcome outcome, @Nullable Integer status) {
            this.outcome = outcome;
            this.status = status;
        }
    }

    static Optional<Fault> read(Entry entry, Config config) {
        if (!entry.json().isObject()) {
            return entry.reject("must be an object, such as {\"fault\": \"timeout\", \"count\": 1}");
        }
        List<String> kinds = Arrays.stream(Kind.values()).map(Kind::label).toList();
        Optional<String> kind = entry.get("fault")
                .required("Use one of: " + String.join(", ", kinds))
                .name("fault", kinds);
        String model =
                entry.get("model").name("model", config.models().keySet()).orElse(null);
        Entry count = entry.get("count");
        Optional<Integer> times = count.json().isTextual()
                ? count.json().asText().equals("always")
                        ? Optional.of(ALWAYS)
                        : count.reject("must be a number without quotes, or \"always\"")
                : count.count(1);
        entry.rejectOtherKeys();
        return kind.map(label -> new Fault(model, Kind.values()[kinds.indexOf(label)], times.orElse(1)));
    }

    static boolean wasInjected(Attempt attempt) {
        return attempt.errors().contains(ERROR);
    }

    Reply reply(Job.ModelCall call) {
        Usage usage = switch (kind) {
            case TRUNCATED -> new Usage(0, 0, requireNonNullElse(call.maxOutputTokens(), CUT_AT_TOKENS));
            case REFUSAL, EMPTY_ANSWER -> Usage.NONE;
            default -> null;
        };
        long waitMs = kind == Kind.RATE_LIMIT ? RETRY_AFTER_MS : 0;
        return new Reply(
                kind.outcome, kind.status, "", List.of(), usage, waitMs, null, ERROR, Reply.Circumstance.STAGED);
    }
}
