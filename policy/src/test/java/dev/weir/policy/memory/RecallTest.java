package dev.weir.policy.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecallTest {
    private static Rig rig(String task) {
        var rig = new Rig("""
                models:
                  m: {price: {input: 1, output: 1}}
                  scribe: {price: {input: 1, output: 1}}
                  embedder: {price: {input: 1, output: 0}}
                vectors: {url: 'postgresql://127.0.0.1:1/weir', model: embedder}
                tasks: {t: {models: m, max_cost_usd: 1, %s}}
                """.formatted(task), 2);
        return rig.replying(
                call -> Says.answer(call.model().equals("scribe") ? "{\"facts\": [\"Lives in Porto.\"]}" : "apple"));
    }

    @Test
    void factsAreWrittenAfterTheResultAndQuotedToTheirUserAlone() {
        Rig rig = rig("memory: {model: scribe}, max_calls: 1");
        Result first = rig.resultOf("{'user_id': 'u', 'input': 'I live in Porto'}");
        rig.resultOf("{'user_id': 'u', 'input': 'Where?'}");
        rig.resultOf("{'input': 'Where?'}");

        assertThat(Rig.story(first)).containsExactly("call m success");
        assertThat(first.costUsd()).isEqualByComparingTo("0.00016");
        assertThat(rig.calls).extracting(Sent::model).containsExactly("m", "scribe", "m", "scribe", "m");
        assertThat(rig.calls.get(2).parts(Part.Text.class))
                .extracting(Part.Text::text)
                .hasSize(2)
                .first()
                .asString()
                .contains("Lives in Porto.");
        assertThat(rig.calls.get(4).text()).isEqualTo("Where?");
        assertThat(rig.shelves.recalls).isEqualTo(2);
        assertThat(rig.stored('r', 'r')).isZero();
    }

    @Test
    void anOutageDelaysNoRequestAndLosesNoFact() {
        Rig rig = rig("memory: {model: scribe}");
        rig.shelves.away = true;

        rig.submit("{'user_id': 'u', 'input': 'I live in Porto'}").advance(Duration.ofSeconds(1));
        assertThat(rig.results)
                .singleElement()
                .returns(Result.Status.SUCCESS, Result::status)
                .returns(List.of("memory_unavailable"), Result::flags);
        rig.advance(Duration.ofMinutes(30)).shelves.away = false;

        assertThat(rig.advance(Duration.ofMinutes(15)).shelves.stored)
                .singleElement()
                .returns(List.of("Lives in Porto."), Job.Memorise::facts);
        assertThat(rig.calls).hasSize(2);
    }

    @Test
    void aLikeQuestionGetsTheAnswerOnlyIfItPassesTheChecksForThatInput() {
        Rig rig = rig("max_calls: 1, cache: {ttl: 1d, semantic: true}, rules: ['input.contains(output)']");
        rig.resultOf("{'user_id': 'u', 'input': 'an apple'}");

        Result hit = rig.resultOf("{'user_id': 'u', 'input': 'one apple'}");
        Result misfit = rig.resultOf("{'user_id': 'u', 'input': 'one pear'}");
        Result stranger = rig.resultOf("{'user_id': 'v', 'input': 'an apple'}");
        Result risky = rig.resultOf("{'user_id': 'u', 'input': 'the apple', 'risk_level': 'high'}");

        assertThat(hit)
                .returns(true, Result::cached)
                .returns("apple", Result::rawOutput)
                .returns(List.of(), Result::attempts)
                .returns(List.of("similar_question"), Result::flags);
        assertThat(Rig.story(misfit)).containsExactly("call m rule_violation");
        assertThat(stranger.cached()).isFalse();
        assertThat(risky.failureReason()).isEqualTo(FailureReason.REVIEW_REQUIRED);
    }

    @Test
    void noCacheServesASessionOrAQuestionTooLongForOneEmbedding() {
        Rig rig = rig("cache: {ttl: 1d, semantic: true}, memory: {facts: false}");
        rig.resultOf("{'input': 'hi'}");

        assertThat(rig.resultOf("{'session_id': 's', 'input': 'hi'}").cached()).isFalse();
        assertThat(rig.resultOf("{'input': '" + "hi ".repeat(1_000) + "'}").cached())
                .isFalse();
        assertThat(rig.resultOf("{'input': 'hello'}").cached()).isTrue();
    }

    @Test
    void aHitThatTheCriticRejectsIsAMiss() {
        Rig rig = rig("cache: {ttl: 1d, semantic: true}, critic: {model: scribe}, max_corrections: 0");
        rig.replying(
                Says.answer("apple"),
                Says.answer("{\"pass\": true}"),
                Says.answer("{\"pass\": false}"),
                Says.answer("pear"),
                Says.answer("{\"pass\": true}"));
        rig.resultOf("{'input': 'an apple'}");

        assertThat(rig.resultOf("{'input': 'a pear'}"))
                .returns("pear", Result::rawOutput)
                .returns(false, Result::cached);
        assertThat(rig.calls.get(3).text()).isEqualTo("a pear");
    }

    @Test
    void recallWaitsForAPermitOnlyAQuarterOfTheTime() {
        Rig rig = rig("memory: {model: scribe}, max_latency_ms: 4000");
        rig.stallGate(Duration.ofMillis(1_500));

        assertThat(rig.resultOf("{'user_id': 'u', 'input': 'hi'}"))
                .returns(Result.Status.SUCCESS, Result::status)
                .returns(List.of("memory_unavailable"), Result::flags);
    }
}
