package dev.weir.ledger;

/** What the tallies count. Each name stands in stored rows. A comment gives the labels. */
public enum Measure {
    ACCEPTED,
    /** Final results: status. */
    ENDED,
    CASES,
    TOKENS_IN,
    TOKENS_OUT,
    COST,
    /** Final results whose cost is unknown. */
    UNPRICED,
    CACHE_HITS,
    CACHE_COST,
    /** The cost of the successes that were not from a cache. */
    FRESH_COST,
    /** Executions, each at its verdict: status. */
    VERDICTS,
    /** The verdicts other than success: reason. */
    REASONS,
    /** Verdicts of executions that called a model. */
    TRIED,
    /** Those of them that got an answer through its checks: at which attempt. */
    PASSED_AT,
    /** Verdicts: "model" or "tool", its name, and "all", "fallback", "triage" or "dlq". */
    FATES,
    /** Kind, model or tool, outcome. */
    ATTEMPTS,
    /** Kind, model or tool. */
    ATTEMPT_COST,
    /** Calls that followed a rate limit of the same model: whether they met one again. */
    AFTER_RATE_LIMIT,
    /** Errors of the checks: their pattern. */
    ERRORS,
    /** Step, model or tool, bucket of a {@link Histogram}. */
    LATENCY
}
