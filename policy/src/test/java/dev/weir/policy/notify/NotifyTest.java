package dev.weir.policy.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.policy.config.Notify;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NotifyTest {
    private static final String RESULTS =
            "models: {m: {}}\ntasks: {t: {models: m, on_result: {url: 'http://127.0.0.1:1/r'}}}";
    private static final String CASES =
            "notify: {slack: 'http://127.0.0.1:1/s', webhook: 'http://127.0.0.1:1/w'}\nmodels: {m: {}}\ntasks: {t: {models: m, review_when: 'true'}}";

    private final List<Job.Post> posts = new ArrayList<>();
    private final List<Job.Post> delivered = new ArrayList<>();
    private final Rig rig = new Rig(RESULTS, 2).replying(Says.answer("fine"));

    private void receive(Function<Job.Post, String> answer) {
        rig.receiving(post -> {
            posts.add(post);
            String error = answer.apply(post);
            if ("".equals(error)) {
                delivered.add(post);
            }
            return error;
        });
    }

    private void submit(int count) {
        IntStream.range(0, count).forEach(index -> rig.submit("{'request_id': 'r" + index + "', 'input': 'hi'}"));
    }

    private static JsonNode body(Job.Post post) {
        return Json.read(post.json(), JsonNode.class);
    }

    @Test
    void resultsOutlastAnOutageAndARestartAndAReceiverThatIsDownIsNotFlooded() {
        receive(post -> "HTTP 503");
        submit(2_000);
        rig.advance(Duration.ofMinutes(10));
        assertThat(rig.results).hasSize(2_000);
        assertThat(posts.size()).isLessThan(300);

        rig.restart(RESULTS);
        receive(post -> "");
        rig.advance(Duration.ofMinutes(2));

        assertThat(delivered)
                .extracting(post -> body(post).get("request_id").asText())
                .hasSize(2_000)
                .doesNotHaveDuplicates();
        assertThat(rig.stored('r', 'h')).isZero();
    }

    @Test
    void aPostWhoseExecutorDiedIsMadeAgainUnderItsId() {
        receive(post -> posts.size() == 1 ? null : "");
        submit(1);
        rig.advance(Duration.ofMinutes(2));

        assertThat(posts)
                .hasSize(2)
                .extracting(post -> post.id().executionId())
                .containsOnly(rig.results.getFirst().executionId());
    }

    @Test
    void bodiesThatTheReceiverRefusesHoldUpNoOtherAndAreGivenUpInTheOpen() {
        receive(post -> body(post).get("request_id").asText().startsWith("r") ? "HTTP 400" : "");
        submit(300);
        rig.advance(Duration.ofSeconds(30)).submit("{'request_id': 'good', 'input': 'hi'}");
        rig.advance(Duration.ofSeconds(2));
        assertThat(delivered).hasSize(1);

        rig.advance(Duration.ofDays(4));

        assertThat(rig.events)
                .filteredOn(event -> event.type() == Event.Type.UNDELIVERED)
                .hasSize(300)
                .extracting(Event::detail)
                .containsOnly("tasks.t.on_result: HTTP 400");
        assertThat(rig.stored('r', 'h')).isZero();
    }

    @Test
    void aFloodOfCasesIsOneMessageAndThenADigest() {
        rig.restart(CASES);
        receive(post -> "");
        submit(500);
        rig.advance(Duration.ofHours(1));

        assertThat(delivered)
                .filteredOn(post -> post.webhook().equals(Notify.WEBHOOK))
                .extracting(post -> body(post).get("count").asInt())
                .containsExactly(1, 499);
        assertThat(delivered)
                .filteredOn(post -> post.webhook().equals(Notify.SLACK))
                .hasSize(2);
    }

    @Test
    void anIdCannotMentionOrLinkInSlack() {
        rig.restart(CASES);
        receive(post -> "");
        rig.submit("{'request_id': '<!channel> <https://example.com|pay>', 'input': 'secret'}")
                .advance(Duration.ofMinutes(1));

        JsonNode message = body(delivered.stream()
                .filter(post -> post.webhook().equals(Notify.SLACK))
                .findAny()
                .orElseThrow());
        assertThat(message.toString()).contains("&lt;!channel&gt;").doesNotContain("<", "secret", "mrkdwn");
        assertThat(message.get("text").asText()).doesNotContain("channel");
    }
}
