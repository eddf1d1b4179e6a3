package dev.weir.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.model.FailureReason;
import dev.weir.policy.config.Limits;
import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Providers, records and checks that try to use up an instance's time or its 1 GB of heap. */
public final class Hostile {
    private static final int MAX_BYTES = Limits.DEFAULT.maxBytes();
    private static final int MAX_DEPTH = Limits.DEFAULT.maxDepth();

    /** The circuit stays closed, so that every request meets the provider. */
    private static final String MODEL = "timeout: 5s, circuit: {failures: 100000}";

    private static final String ONE_TRY =
            "retry: {max_attempts: 1}, on_outcome: {invalid_output: dlq, rule_violation: dlq}";
    private static final String BACKTRACKS = "^(a+)+\\1b$";
    private static final String MANY_AS = "a".repeat(60);

    private Hostile() {}

    public static List<Finding> providers(Path jar) throws IOException {
        Response large = Response.answer("{\"id\": 1, \"text\": \"" + "x".repeat(MAX_BYTES - 1_000) + "\"}");
        return Ordeal.runAll(
                jar,
                List.of(
                        provider("hang", Conduct.always(Response.hang()), 1_000, FailureReason.TIMEOUT),
                        provider("drip", Conduct.always(Response.drip()), 1_000, FailureReason.TIMEOUT),
                        provider("reset", Conduct.always(Response.reset()), 1_000, FailureReason.PROVIDER_ERROR),
                        patient("gigabyte", Conduct.always(Response.flood(1L << 30)), 600, FailureReason.TOO_LARGE),
                        patient("largest-reply", Conduct.always(large), 100, FailureReason.INVALID_OUTPUT)));
    }

    public static List<Finding> records(Path jar) throws IOException {
        return Ordeal.runAll(
                jar,
                List.of(
                        // More than an executor can hold, in calls that outlast their arrival.
                        record(
                                "largest",
                                Conduct.INSTANT.taking(Duration.ofSeconds(5)),
                                100,
                                id -> filled(id, "largest", MAX_BYTES),
                                null),
                        record(
                                "too-large",
                                Conduct.INSTANT,
                                20,
                                id -> filled(id, "too-large", MAX_BYTES + 1),
                                FailureReason.TOO_LARGE),
                        record(
                                "far-too-large",
                                Conduct.INSTANT,
                                5,
                                id -> filled(id, "far-too-large", 4 * MAX_BYTES),
                                FailureReason.TOO_LARGE),
                        record("deepest", Conduct.INSTANT, 100, id -> nested(id, "deepest", MAX_DEPTH - 1), null),
                        record(
                                "too-deep",
                                Conduct.INSTANT,
                                100,
                                id -> nested(id, "too-deep", MAX_DEPTH),
                                FailureReason.TOO_LARGE),
                        record(
                                "far-too-deep",
                                Conduct.INSTANT,
                                10,
                                id -> nested(id, "far-too-deep", 1_000_000),
                                FailureReason.TOO_LARGE)));
    }

    public static List<Finding> checks(Path jar) throws IOException {
        String numbers = Collections.nCopies(2_000, "1").toString();
        String cubic = "output.n.all(a, output.n.all(b, output.n.all(c, a + b + c > 0)))";
        return Ordeal.runAll(
                jar,
                List.of(
                        check(
                                "slow-pattern",
                                "schema: {properties: {id: {pattern: '" + BACKTRACKS + "'}}}",
                                "{\"id\": \"" + MANY_AS + "\"}",
                                FailureReason.INVALID_OUTPUT),
                        check(
                                "slow-rule",
                                "schema: {type: object}, rules: ['" + cubic + "']",
                                "{\"n\": " + numbers + "}",
                                FailureReason.RULE_VIOLATION),
                        check(
                                "slow-input",
                                "input_schema: {pattern: '^\\S+ (a+)+\\1b$'}",
                                "{}",
                                FailureReason.INVALID_REQUEST)));
    }

    private static Ordeal provider(String name, Conduct conduct, int count, FailureReason reason) {
        return new Ordeal(name, Echo.setup(name, MODEL, ONE_TRY), conduct, count, Requests.of(name)::json, reason);
    }

    /** The replies of some seconds all begin at once. */
    private static Ordeal patient(String name, Conduct conduct, int count, FailureReason reason) {
        var release = Suppliers.memoize(() -> Instant.now().plusSeconds(6));
        Conduct together = new Conduct() {
            @Override
            public Response respond(SimulatedCall call, Response right) {
                return conduct.respond(call, right);
            }

            @Override
            public Duration latency() {
                return Duration.between(Instant.now(), release.get());
            }
        };
        return new Ordeal(
                name,
                Echo.setup(name, "circuit: {failures: 100000}", ONE_TRY),
                together,
                count,
                Requests.of(name)::json,
                reason);
    }

    private static Ordeal record(
            String name, Conduct conduct, int count, Function<String, byte[]> request, @Nullable FailureReason reason) {
        return new Ordeal(name, Echo.setup(name, "", ""), conduct, count, request, reason);
    }

    private static Ordeal check(String name, String checks, String answer, FailureReason reason) {
        Setup setup = Setup.EMPTY.model(name, "").task(name, "models: " + name + ", " + ONE_TRY + ", " + checks);
        return new Ordeal(
                name,
                setup,
                Conduct.always(Response.answer(answer)),
                20,
                id -> request(id, name, MANY_AS, "null"),
                reason);
    }

    private static byte[] filled(String id, String task, int bytes) {
        return request(id, task, Requests.words(bytes - request(id, task, "", "null").length), "null");
    }

    private static byte[] nested(String id, String task, int depth) {
        return request(id, task, "", "[".repeat(depth) + "]".repeat(depth));
    }

    private static byte[] request(String id, String task, String text, String metadata) {
        return """
                {"request_id": "%s", "task_type": "%s", "input": "%s %s", "metadata": %s}""".formatted(id, task, id, text, metadata).getBytes(UTF_8);
    }
}
