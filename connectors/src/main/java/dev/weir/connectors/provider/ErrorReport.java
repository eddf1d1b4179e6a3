package dev.weir.connectors.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A provider's error, in the same terms whatever envelope it came in.
 *
 * @param error the error itself, out of its envelope
 * @param upstream the error that a gateway passes on from the provider behind it, or a missing node
 */
record ErrorReport(JsonNode error, JsonNode upstream, String message) {
    /** Only the start of a message is searched, which bounds the time that patterns take. */
    private static final int SEARCHED_CHARS = 2000;

    private static final List<String> MESSAGE_FIELDS =
            List.of("message", "detail", "msg", "error_description", "title", "errors");
    private static final List<String> CODE_PLACES = List.of(
            "/code",
            "/type",
            "/status",
            "/error_code",
            "/details/error_code",
            "/innererror/code",
            "/inner_error/code",
            "/metadata/error_type",
            "/metadata/limit_source",
            "/metadata/reason");
    private static final Pattern MARKUP = Pattern.compile("<[^<>]*+>");
    private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^a-z0-9]");
    private static final Pattern QUOTE_MARK = Pattern.compile("[`\"]|(?<!\\w)'|'(?!\\w)");
    /** A quotation, unless it is a key or a value of an error that was printed into the message. */
    private static final Pattern QUOTATION =
            Pattern.compile("(?<![\\w{])(?<![\"']: ?)(['\"`])(?=\\w)((?:(?!\\1).){1,200}+)\\1(?!\\w)");

    private static final Pattern WAIT_PHRASE = Pattern.compile(
            "\\b(?:(?:try|retry)(?: again| your request)?:? (?:in|after)|retry-after:?|wait(?: for)?|resets? in|available in) "
                    + "(?:about |at least |approximately |~)?(?=\\d)");

    static ErrorReport parse(byte[] body) {
        JsonNode json = ExactJson.parseOrMissing(body);
        if (json.isContainerNode()) {
            return of(json);
        }
        String text = new String(body, UTF_8).strip();
        return new ErrorReport(
                json, json, text.startsWith("<") ? MARKUP.matcher(text).replaceAll(" ") : text);
    }

    static ErrorReport of(JsonNode body) {
        JsonNode error = unwrap(body);
        String raw = error.at("/metadata/raw").asText("");
        JsonNode upstream = unwrap(ExactJson.parseOrMissing(raw.getBytes(UTF_8)));
        String cause = upstream.isObject() ? message(upstream) : raw;
        return new ErrorReport(error, upstream, message(error) + (cause.isBlank() ? "" : ": " + cause));
    }

    private static JsonNode unwrap(JsonNode body) {
        JsonNode envelope = body.isArray() ? body.path(0) : body;
        return envelope.path("error").isObject() ? envelope.path("error") : envelope;
    }

    /** Of a list of validation errors it takes the places and causes, but not the input that they echo. */
    private static String message(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream().map(ErrorReport::message).collect(Collectors.joining("; "));
        }
        if (!node.isObject()) {
            return node.asText("");
        }
        String place = node.path("loc").valueStream().map(JsonNode::asText).collect(Collectors.joining("."));
        String cause = MESSAGE_FIELDS.stream()
                .filter(node::hasNonNull)
                .findFirst()
                .map(field -> message(node.get(field)))
                .orElse("");
        return Stream.of(node.path("error").asText(""), place, cause)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }

    /** Every machine-readable label, as lower-case letters and digits, so that all spellings of one are equal. */
    List<String> codes() {
        Stream<JsonNode> placed = layers().flatMap(layer -> CODE_PLACES.stream().map(layer::at));
        return Stream.concat(placed, details().map(detail -> detail.path("reason")))
                .filter(JsonNode::isTextual)
                .map(code -> NOT_ALPHANUMERIC.matcher(start(code.textValue())).replaceAll(""))
                .toList();
    }

    /** The message in lower case, without the quoted phrases that may be the caller's own. Quoted names stay. */
    String prose() {
        String unquoted = QUOTATION
                .matcher(start(message))
                .replaceAll(quote -> quote.group(2).contains(" ") ? "…" : "$2");
        return QUOTE_MARK.matcher(unquoted).replaceAll("");
    }

    /** The request's field that is at fault, or an empty string. */
    String param() {
        return error.path("param").asText("");
    }

    /** The HTTP status that the error gives for itself. */
    OptionalInt status() {
        return Stream.of("code", "status", "status_code")
                .mapToLong(field -> Numbers.count(error.path(field).asText()))
                .filter(status -> status >= 400 && status < 600)
                .mapToInt(Math::toIntExact)
                .findFirst();
    }

    /** Gemini's list of the quotas that were exceeded. */
    List<JsonNode> quotaViolations() {
        return details()
                .flatMap(detail -> detail.path("violations").valueStream())
                .filter(violation -> violation.has("quotaId"))
                .toList();
    }

    /** Whether a gateway's moderation attached the input that it flagged. */
    boolean flagsInput() {
        return error.path("metadata").has("flagged_input");
    }

    /** The answer that the provider itself checked and rejected, or an empty string. */
    String failedGeneration() {
        return error.path("failed_generation").asText("");
    }

    /** The rate-limit headers that OpenRouter puts into the body. */
    Map<String, String> upstreamHeaders() {
        var headers = new HashMap<String, String>();
        error.at("/metadata/headers").forEachEntry((name, value) -> {
            if (name.matches("(?i)x-ratelimit-[a-z]+") && Numbers.count(value.asText()) != Numbers.ABSENT) {
                headers.put(name, value.asText());
            }
        });
        return headers;
    }

    /** The wait in a field, else the wait in the message, else 0. */
    long waitMs() {
        LongStream spelled = details()
                .mapToLong(detail -> Durations.spelled(detail.path("retryDelay").asText()));
        LongStream seconds = Stream.of("/retry_after", "/retry_after_seconds", "/metadata/retry_after_seconds")
                .mapToLong(place -> Durations.ofMillis(
                        1000 * Numbers.decimal(error.at(place).asText())));
        String prose = prose();
        LongStream worded = WAIT_PHRASE
                .matcher(prose)
                .results()
                .mapToLong(phrase -> Durations.spelled(prose.substring(phrase.end())));
        return LongStream.concat(LongStream.concat(spelled, seconds), worded)
                .filter(wait -> wait > 0)
                .findFirst()
                .orElse(0);
    }

    private Stream<JsonNode> layers() {
        return Stream.of(error, upstream);
    }

    private Stream<JsonNode> details() {
        return layers().flatMap(layer -> layer.path("details").valueStream());
    }

    private static String start(String text) {
        return text.substring(0, Math.min(text.length(), SEARCHED_CHARS)).toLowerCase(Locale.ROOT);
    }
}
