package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Sign.BAD_FIELD;
import static dev.weir.connectors.provider.Sign.BAD_KEY;
import static dev.weir.connectors.provider.Sign.BAD_OUTPUT;
import static dev.weir.connectors.provider.Sign.BAD_TOOL_CALL;
import static dev.weir.connectors.provider.Sign.IN_FLIGHT_BUDGET;
import static dev.weir.connectors.provider.Sign.NO_FUNDS;
import static dev.weir.connectors.provider.Sign.NO_MODEL;
import static dev.weir.connectors.provider.Sign.OVERFLOW;
import static dev.weir.connectors.provider.Sign.REFUSAL;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Outcome;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives an error its outcome. The status sets the default, and which signs may overrule it. */
final class FailureRules {
    private static final Pattern ZERO_LIMIT = Pattern.compile("\\blimit:? 0(?![\\d]|[.,]\\d)");
    private static final Pattern LIMIT_AND_REQUESTED =
            Pattern.compile("\\blimit:? (\\d[\\d,]*+).{0,60}?\\brequested:? ~?(\\d[\\d,]*+)");
    private static final Pattern SHORT_WINDOW =
            Pattern.compile("(\\bper[ -]?|/ ?)(min|minute|sec|second)\\b|\\b[rt]p[ms]\\b");
    private static final Pattern LONG_WINDOW =
            Pattern.compile("(per[ _-]?|/ ?)(day|week|month)\\b|\\b(daily|weekly|monthly|[rt]pd)\\b|\\bper 86400 ?s");
    private static final Pattern FORMAT_FIELD = Pattern.compile(
            "response[_ ]?format|json[_ ]?(schema|object|mode)|response[_ ]?(schema|mime[_ ]?type)|output[_ ]?(config|format)"
                    + "|structured[_ -]outputs?|guided[_ ](json|decoding)|grammar|\\bschemas?\\b");
    private static final Pattern TOOL_FIELD =
            Pattern.compile("\\btools[.\\[]|for function|input_schema|function_?declarations");

    private FailureRules() {}

    /** {@code shouldRetry} is the provider's header. It settles only what the error itself leaves open. */
    static Outcome outcome(int status, ErrorReport report, @Nullable String shouldRetry) {
        return switch (status) {
            case 401, 407 -> Outcome.AUTH;
            case 402 -> Sign.first(report, IN_FLIGHT_BUDGET).orElse(Outcome.QUOTA);
            case 403 ->
                report.flagsInput()
                        ? Outcome.SAFETY_REFUSAL
                        : Sign.first(report, REFUSAL, NO_FUNDS).orElse(Outcome.AUTH);
            case 301, 302, 303, 307, 308, 404, 410 -> Outcome.MODEL_UNAVAILABLE;
            case 408, 504, 522, 524 -> Outcome.TIMEOUT;
            case 409, 424, 425, 499 ->
                "false".equalsIgnoreCase(shouldRetry) ? Outcome.BAD_REQUEST : Outcome.PROVIDER_ERROR;
            case 413 -> Outcome.CONTEXT_OVERFLOW;
            case 429, 498 -> limited(report);
            default ->
                switch (status / 100) {
                    case 4 ->
                        Sign.first(
                                        report,
                                        BAD_TOOL_CALL,
                                        BAD_OUTPUT,
                                        BAD_FIELD,
                                        OVERFLOW,
                                        REFUSAL,
                                        NO_FUNDS,
                                        BAD_KEY,
                                        NO_MODEL)
                                .orElse(
                                        "true".equalsIgnoreCase(shouldRetry)
                                                ? Outcome.PROVIDER_ERROR
                                                : Outcome.BAD_REQUEST);
                    case 5 -> Sign.first(report, BAD_TOOL_CALL, OVERFLOW).orElse(Outcome.PROVIDER_ERROR);
                    default -> Outcome.UNKNOWN_FAILURE;
                };
        };
    }

    /** The status that an error inside a 200 stands for. */
    static int statusMeantBy(ErrorReport report) {
        if (report.status().isPresent()) {
            return report.status().getAsInt();
        }
        if (report.codes().stream().anyMatch(code -> code.startsWith("ratelimit"))) {
            return 429;
        }
        return Sign.first(report, BAD_OUTPUT, REFUSAL, NO_FUNDS, BAD_KEY, NO_MODEL)
                        .isPresent()
                ? 400
                : 502;
    }

    /** Whether a bad request is about the answer's schema or JSON mode, as opposed to a tool's schema or anything else. */
    static boolean blamesFormat(int status, ErrorReport report) {
        String blame = report.param() + " " + report.prose();
        return (status == 400 || status == 422)
                && FORMAT_FIELD.matcher(blame).find()
                && !TOOL_FIELD.matcher(blame).find();
    }

    /** A 429 is a passing limit, an empty account or a request that no wait will make fit. */
    private static Outcome limited(ErrorReport report) {
        String prose = report.prose();
        List<JsonNode> violations = report.quotaViolations();
        if (ZERO_LIMIT.matcher(prose).find() || violations.stream().anyMatch(FailureRules::isLasting)) {
            return Outcome.QUOTA;
        }
        if (prose.contains("request too large") || requestedAboveLimit(prose)) {
            return Outcome.CONTEXT_OVERFLOW;
        }
        // A message that names a short window often goes on to advertise credits and billing.
        boolean shortWindow =
                !violations.isEmpty() || SHORT_WINDOW.matcher(prose).find();
        if (shortWindow) {
            return Outcome.RATE_LIMIT;
        }
        // Gemini says this of every limit; the others, only of money.
        boolean unpaid =
                prose.contains("exceeded your current quota") && !report.codes().contains("resourceexhausted");
        return Sign.first(report, IN_FLIGHT_BUDGET, NO_FUNDS)
                .orElse(unpaid || LONG_WINDOW.matcher(prose).find() ? Outcome.QUOTA : Outcome.RATE_LIMIT);
    }

    private static boolean isLasting(JsonNode violation) {
        String id = violation.path("quotaId").asText();
        return id.contains("PerDay")
                || id.contains("Daily")
                || violation.path("quotaValue").asText().equals("0");
    }

    private static boolean requestedAboveLimit(String prose) {
        Matcher amounts = LIMIT_AND_REQUESTED.matcher(prose);
        return amounts.find()
                && Numbers.count(amounts.group(2).replace(",", ""))
                        > Numbers.count(amounts.group(1).replace(",", ""));
    }
}
