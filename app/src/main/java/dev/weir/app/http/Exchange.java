package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.common.primitives.Ints;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.policy.config.HttpSettings.Token;
import dev.weir.policy.config.load.Quantities;
import dev.weir.policy.request.Intake;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call that has been let in and read whole. It can be used off the event loop.
 *
 * @param parameters of the path and of the query
 * @param abandoned completes if the caller goes away before it has its answer
 */
record Exchange(Token caller, MultiMap parameters, MultiMap headers, byte[] body, CompletableFuture<Void> abandoned) {
    private static final int USUAL_PAGE = 100;
    private static final int LARGEST_PAGE = 1_000;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final ObjectReader STRICT = Json.MAPPER
            .reader()
            .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    String path(String name) {
        return requireNonNull(parameters.get(name));
    }

    @Nullable
    String query(String name) {
        return parameters.get(name);
    }

    /** The tenant that the call is about. A token that is bound to one can name no other. */
    @Nullable
    String tenant(@Nullable String named) {
        if (caller.tenant() != null && named != null && !named.equals(caller.tenant())) {
            throw new ApiError(403, "forbidden", "The token is not for that tenant.");
        }
        return caller.tenant() != null ? caller.tenant() : named;
    }

    /** For what is about all tenants at once. */
    void requireEveryTenant() {
        if (caller.tenant() != null) {
            throw new ApiError(403, "forbidden", "This is about every tenant, and the token is for one.");
        }
    }

    /** The size of a page. */
    int limit() {
        Integer limit = Ints.tryParse(requireNonNullElse(query("limit"), String.valueOf(USUAL_PAGE)));
        if (limit == null || limit < 1 || limit > LARGEST_PAGE) {
            throw ApiError.invalid("limit must be from 1 to " + LARGEST_PAGE + ".");
        }
        return limit;
    }

    /** A caller may say who decided, and cannot hide which token it used. */
    String by(@Nullable String person) {
        return person == null ? caller.name() : person + " (" + caller.name() + ")";
    }

    Duration waitTime() {
        String text = requireNonNullElse(query("wait"), "0");
        return Quantities.duration(text.matches("\\d+") ? text + "s" : text)
                .filter(time -> time.compareTo(LONGEST_WAIT) <= 0)
                .orElseThrow(() -> ApiError.invalid("wait must be a time of up to 10m, such as 30s."));
    }

    /** For the record of a request that it submits. */
    Map<String, String> recordHeaders() {
        Map<String, String> traces = new LinkedHashMap<>(Map.of(Headers.TRIGGER, "http"));
        headers.forEach((name, value) -> traces.compute(
                name.toLowerCase(Locale.ROOT), (lower, earlier) -> Intake.isTrace(lower) ? value : null));
        return traces;
    }

    /** An empty body counts as an empty object. An unknown field is refused, since a misspelt filter would select more. */
    <T> T read(Class<T> type) {
        try {
            T value = STRICT.readValue(body.length == 0 ? "{}".getBytes(UTF_8) : body, type);
            if (value == null) {
                throw ApiError.invalid("The body must be a JSON object.");
            }
            return value;
        } catch (UnrecognizedPropertyException e) {
            throw ApiError.invalid("The body has an unknown field " + e.getPropertyName() + ". The fields are "
                    + e.getKnownPropertyIds() + ".");
        } catch (MismatchedInputException e) {
            throw ApiError.invalid(
                    e.getPath().isEmpty()
                            ? "The body must be one JSON object."
                            : e.getPath().getFirst().getFieldName() + " has the wrong type.");
        } catch (IOException e) {
            throw ApiError.invalid("The body is not valid JSON.");
        }
    }
}
