package dev.weir.bench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bench.harness.Planner;
import dev.weir.bench.harness.ToolServer.Call;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.model.ToolAction;
import dev.weir.model.ToolAction.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class GuaranteeTest {
    private static final Call RESERVE = new Call(Shop.RESERVE, new Planner.Arguments("a", 0, 0), "k1");
    private static final Call CHARGE = new Call(Shop.CHARGE, new Planner.Arguments("a", 1, 0), "k2");
    private static final Call LOST = new Call(Shop.CHARGE, new Planner.Arguments("b", 1, 0), "k3");
    private static final Result DONE = result("a", null, action(RESERVE, Status.OK), action(CHARGE, Status.OK));
    private static final Result OPEN = result("b", FailureReason.LOST, action(LOST, Status.UNKNOWN));

    @Test
    void acceptsARetryWithItsKeyAndAnUnknownCallWhetherOrNotItCame() {
        assertThat(broken(List.of(DONE), OPEN, RESERVE, RESERVE, CHARGE, LOST)).isEmpty();
        assertThat(broken(List.of(DONE), OPEN, RESERVE, CHARGE)).isEmpty();
    }

    @Test
    void catchesADoubledSideEffectThoughItsKeyIsTheSame() {
        assertThat(broken(List.of(DONE), OPEN, RESERVE, CHARGE, CHARGE)).containsExactly(Guarantee.NO_REPEAT);
    }

    @Test
    void catchesAMissingResult() {
        assertThat(broken(List.of(), OPEN)).containsExactly(Guarantee.ONE_ENDING);
    }

    @Test
    void catchesASecondEnding() {
        assertThat(broken(List.of(DONE, DONE), OPEN, RESERVE, CHARGE)).containsExactly(Guarantee.ONE_ENDING);
        assertThat(broken(List.of(DONE, result("b", null)), OPEN, RESERVE, CHARGE))
                .containsExactly(Guarantee.ONE_ENDING);
    }

    @Test
    void catchesAChangedKey() {
        var again = new Call(Shop.RESERVE, RESERVE.arguments(), "other");

        assertThat(broken(List.of(DONE), OPEN, RESERVE, again, CHARGE)).contains(Guarantee.ONE_KEY);
    }

    @Test
    void catchesAKeyThatTwoStepsShare() {
        var later = new Call(Shop.RESERVE, new Planner.Arguments("a", 3, 0), RESERVE.key());

        assertThat(broken(List.of(DONE), OPEN, RESERVE, later, CHARGE)).contains(Guarantee.ONE_KEY);
    }

    @Test
    void catchesActionsThatTheLogBelies() {
        Result denial = result("a", null, action(CHARGE, Status.ERROR));

        assertThat(broken(List.of(DONE), OPEN, RESERVE)).containsExactly(Guarantee.TRUE_ACTIONS);
        assertThat(broken(List.of(denial), OPEN, CHARGE)).containsExactly(Guarantee.TRUE_ACTIONS);
    }

    @Test
    void catchesACaseThatIsNoUnknownOutcome() {
        Result asking = result("b", FailureReason.APPROVAL_REQUIRED, action(LOST, Status.UNKNOWN));

        assertThat(broken(List.of(DONE), asking, RESERVE, CHARGE)).containsExactly(Guarantee.ONLY_UNKNOWNS);
        assertThat(broken(List.of(DONE), result("b", FailureReason.LOST), RESERVE, CHARGE))
                .containsExactly(Guarantee.ONLY_UNKNOWNS);
    }

    private static List<Guarantee> broken(List<Result> finals, Result open, Call... calls) {
        var trace = new Trace(Set.of("a", "b"), finals, List.of(open), List.of(calls));
        return Stream.of(Guarantee.values())
                .filter(guarantee -> !guarantee.check(trace).passed())
                .toList();
    }

    private static ToolAction action(Call call, Status status) {
        return new ToolAction(
                call.tool(),
                null,
                JsonText.of(Json.MAPPER.valueToTree(call.arguments())),
                status,
                true,
                call.key(),
                null);
    }

    /** Final unless it has a reason to wait. */
    private static Result result(String id, @Nullable FailureReason waitsFor, ToolAction... actions) {
        Map<String, Object> fields =
                new HashMap<>(Map.of("request_id", id, "final", waitsFor == null, "actions", List.of(actions)));
        if (waitsFor != null) {
            fields.put("failure_reason", waitsFor);
        }
        return Json.read(Json.bytes(fields), Result.class);
    }
}
