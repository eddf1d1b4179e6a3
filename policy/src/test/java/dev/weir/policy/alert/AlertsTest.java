package dev.weir.policy.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AlertsTest {
    private static final String FILE = """
            notify: {slack: 'http://127.0.0.1:1/s', webhook: 'http://127.0.0.1:1/w'}
            models: {m: {price: {input: 1000, output: 1000}, max_output_tokens: 1000}, spare: {price: {input: 0, output: 0}}}
            tasks: {t: {models: m, review_when: "input == 'odd'"}, chain: {models: [m, spare]}}
            """;
    private static final String BUDGET = "tenants: {'<!channel>': {budget: {usd: %d, per: day}}}";

    private final List<JsonNode> alerts = new ArrayList<>();
    private final List<JsonNode> slack = new ArrayList<>();
    private Says reply = Says.answer("fine");
    private final Rig rig = new Rig(FILE, 4)
            .replying(call -> call.job().callee().equals("spare") ? Says.answer("fine") : reply)
            .receiving(post -> {
                JsonNode body = Json.read(post.json(), JsonNode.class);
                if (body.path("type").asText().equals("alert")) {
                    alerts.add(body);
                } else if (body.path("text").asText().contains(" alert is ")) {
                    slack.add(body);
                }
                return "";
            });

    private List<String> told() {
        return alerts.stream()
                .map(alert -> String.join(
                        " ",
                        alert.get("alert").asText(),
                        alert.get("subject").asText(),
                        alert.get("state").asText()))
                .toList();
    }

    private void send(int count, String task, String input, Says says) {
        reply = says;
        IntStream.range(0, count)
                .forEach(index -> rig.submit("{'task_type': '" + task + "', 'input': '" + input + "'}"));
        rig.advance(Duration.ofSeconds(30));
    }

    /** Minutes of 50 requests, of which {@code bad} get that reply. */
    private void traffic(int minutes, String task, int bad, Says says) {
        for (int minute = 0; minute < minutes; minute++) {
            send(bad, task, "hi", says);
            send(50 - bad, task, "hi", Says.answer("fine"));
        }
    }

    private void healthyDays(int days) {
        for (int day = 0; day < days; day++) {
            traffic(4, "t", 0, reply);
            rig.advance(Duration.ofDays(1));
        }
    }

    private static Says refused() {
        return Says.failure(Outcome.BAD_REQUEST);
    }

    private void setCircuit(boolean open, Duration then) {
        rig.send("m", new GateMessage.Switch("c" + rig.now(), open));
        rig.advance(then);
    }

    @Test
    void anOutageIsOneIncidentThroughFailedProbesAndARestart() {
        rig.restart(FILE + "alerts: {fallback_rate: false}");
        for (int round = 0; round < 20; round++) {
            send(20, "chain", "hi", Says.failure(Outcome.PROVIDER_ERROR));
            rig.restart(FILE + "alerts: {fallback_rate: false}");
        }
        assertThat(rig.circuits).hasSizeGreaterThan(6);
        assertThat(told()).containsExactly("circuit m firing");

        traffic(5, "chain", 0, reply);

        assertThat(told()).containsExactly("circuit m firing", "circuit m resolved");
        assertThat(alerts.get(1).get("since")).isEqualTo(alerts.getFirst().get("since"));
        assertThat(slack).hasSize(2);
    }

    @Test
    void aFlappingCircuitDoesNotFlood() {
        for (int flap = 0; flap < 50; flap++) {
            setCircuit(true, Duration.ofSeconds(30));
            setCircuit(false, Duration.ofMinutes(2));
        }
        rig.advance(Duration.ofHours(3));

        assertThat(told())
                .containsExactly("circuit m firing", "circuit m resolved", "circuit m firing", "circuit m resolved");
        assertThat(rig.stored('s', 'O')).isZero();
    }

    @Test
    void aFallbackRateThatHoversAtTheThresholdIsOneIncident() {
        Says gone = Says.failure(Outcome.CONTEXT_OVERFLOW);
        traffic(12, "chain", 5, gone);
        assertThat(told()).isEmpty();

        for (int swing = 0; swing < 2; swing++) {
            traffic(12, "chain", 7, gone);
            rig.restart(FILE);
            traffic(12, "chain", 4, gone);
        }
        assertThat(told()).containsExactly("fallback_rate chain firing");

        traffic(12, "chain", 0, gone);
        assertThat(told()).containsExactly("fallback_rate chain firing", "fallback_rate chain resolved");
    }

    @Test
    void aHandfulOfRequestsAlertsNobody() {
        healthyDays(3);
        send(3, "chain", "hi", Says.failure(Outcome.CONTEXT_OVERFLOW));
        send(10, "t", "hi", refused());
        rig.advance(Duration.ofHours(2));

        assertThat(rig.deadLetters).hasSize(10);
        assertThat(told()).isEmpty();
    }

    @Test
    void aStepNeedsHistory() {
        healthyDays(1);
        traffic(15, "t", 25, refused());

        assertThat(told()).isEmpty();
    }

    @Test
    void aStepFromNothingAlertsOnlyWhenItIsMaterial() {
        healthyDays(3);
        traffic(10, "t", 0, refused());
        traffic(4, "t", 1, refused());
        traffic(1, "t", 0, refused());
        assertThat(told()).isEmpty();

        traffic(3, "t", 10, refused());
        assertThat(told()).containsExactly("dlq_rate t firing");
        assertThat(alerts.getFirst().at("/figures/baseline").asDouble()).isZero();
    }

    @Test
    void aLastingStepStaysAnIncidentForADayAndThenBecomesTheBaseline() {
        healthyDays(3);
        Says wordy = Says.answer("fine").using(new Usage(400, 0, 50));
        for (int half = 0; half < 4 * 24; half++) {
            send(30, "t", "hi", wordy);
            rig.advance(Duration.ofMinutes(30));
            if (half == 2 * 23) {
                assertThat(told()).containsExactly("tokens t firing");
            }
        }

        assertThat(told()).containsExactly("tokens t firing", "tokens t resolved");
    }

    @Test
    void latencyAndTriageStepsEndWhenTheTrafficDoes() {
        healthyDays(3);
        send(40, "t", "hi", Says.answer("fine").after(5_000));
        send(40, "t", "odd", Says.answer("fine"));
        rig.advance(Duration.ofMinutes(2));
        assertThat(told()).containsExactlyInAnyOrder("p95_latency t firing", "triage_rate t firing");

        rig.advance(Duration.ofHours(2));
        assertThat(told()).hasSize(4).contains("p95_latency t resolved", "triage_rate t resolved");
    }

    private void spend(int requests) {
        for (int request = 0; request < requests; request++) {
            rig.submit("{'task_type': 't', 'tenant_id': '<!channel>', 'input': 'hi'}")
                    .advance(Duration.ofSeconds(5));
        }
    }

    @Test
    void aBudgetAlertsOnceInAPeriodAndItsTenantIsPlainTextInSlack() {
        rig.restart(FILE + BUDGET.formatted(15));
        spend(79);
        assertThat(told()).isEmpty();

        spend(5);
        rig.restart(FILE + BUDGET.formatted(15));
        spend(30);
        assertThat(told()).containsExactly("budget <!channel> firing");
        assertThat(slack.getFirst().toString())
                .contains("&lt;!channel&gt; has spent $12 of")
                .doesNotContain("<");

        rig.advance(Duration.ofDays(1));
        spend(81);
        rig.restart(FILE + BUDGET.formatted(100));
        rig.advance(Duration.ofMinutes(11));
        assertThat(alerts)
                .extracting(alert -> alert.get("state").asText())
                .containsExactly("firing", "resolved", "firing", "resolved");
    }

    @Test
    void withNobodyToTellNothingIsCounted() {
        rig.restart(FILE.substring(FILE.indexOf("models:")));
        traffic(2, "t", 25, refused());
        setCircuit(true, Duration.ofSeconds(1));

        assertThat(rig.results).hasSize(100);
        assertThat(rig.stored('s', 'C') + rig.stored('s', 'T') + rig.stored('s', 'O'))
                .isZero();
    }

    @Test
    void aThresholdThatWouldAlwaysHoldIsRefused() {
        assertThatThrownBy(() -> Rig.config(FILE + "alerts: {tokens: 1}"))
                .hasMessageContaining("alerts.tokens must be more than 1");
    }
}
