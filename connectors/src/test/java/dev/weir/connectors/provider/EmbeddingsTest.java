package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.Usage;
import dev.weir.simulator.CallRecord;
import dev.weir.simulator.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EmbeddingsTest {
    @AutoClose
    private final Loopback loopback = new Loopback();

    @Test
    void theSimulatorEmbedsBagsOfWordsAndLogsTheCall() {
        try (var fresh = new Loopback()) {
            List<float[]> vectors = embed(fresh, Api.OPENAI, "Red fox!", "fox, red", "blue whale", "?")
                    .vectors();

            assertThat(vectors.getFirst()).isEqualTo(vectors.get(1)).isNotEqualTo(vectors.get(2));
            assertThat(fresh.simulator.calls()).extracting(CallRecord::model).containsExactly("m1");
        }
    }

    @ParameterizedTest
    @CsvSource({"OPENAI, /dimensions", "GEMINI, /requests/1/outputDimensionality"})
    void sendsParamsAndGetsVectorsInOrder(Api api, String pointer) {
        var dimensions = new AtomicReference<String>();
        loopback.simulator.embeddingScript(call -> {
            dimensions.set(call.body().at(pointer).asText());
            return Response.embeddings(text -> new float[] {text.length(), -1.5e-7f});
        });

        assertThat(embed(loopback, api, "a", "bb").vectors())
                .containsExactly(new float[] {1, -1.5e-7f}, new float[] {2, -1.5e-7f});
        assertThat(dimensions).hasValue("2");
    }

    @Test
    void ordersByIndexAndReadsUsage() {
        Embedded embedded = embed(
                Api.OPENAI,
                raw("{'data':[{'index':1,'embedding':[2]},{'index':0,'embedding':[1]}],'usage':{'total_tokens':7}}"));

        assertThat(embedded.vectors()).containsExactly(new float[] {1}, new float[] {2});
        assertThat(embedded.reply().usage()).isEqualTo(new Usage(7, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ",{'embedding':[1]}",
                ",{'embedding':[0,0.0]}",
                ",{'embedding':[1,1e99]}",
                ",{'embedding':[1,null]}",
                ",{'embedding':'AAAA'}",
                ",{'index':0,'embedding':[1,2]}"
            })
    void blamesTheProviderForVectorsThatCannotBeUsed(String second) {
        Embedded embedded = embed(Api.OPENAI, raw("{'data':[{'embedding':[1,2]}" + second + "]}"));

        assertThat(embedded.reply().outcome()).isEqualTo(Outcome.PROVIDER_ERROR);
        assertThat(embedded.vectors()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPENAI", "GEMINI"})
    void failsAsAChatDoes(Api api) {
        Embedded limited = embed(api, Response.rateLimited(Duration.ofSeconds(3)));

        assertThat(limited.reply().outcome()).isEqualTo(Outcome.RATE_LIMIT);
        assertThat(limited.reply().waitMs()).isEqualTo(3_000);
        assertThat(embed(api, Response.unauthorized()).reply().outcome()).isEqualTo(Outcome.AUTH);
        assertThat(embed(api, Response.flood(2 << 20)).reply().outcome()).isEqualTo(Outcome.TOO_LARGE);
    }

    @Test
    void sendsNothingToAnthropicOrForNoText() {
        long before = loopback.simulator.callCount();

        assertThat(embed(loopback, Api.ANTHROPIC, "a").reply().error()).contains("has no embeddings");
        assertThat(embed(loopback, Api.OPENAI).reply().outcome()).isEqualTo(Outcome.SUCCESS);
        assertThat(loopback.simulator.callCount()).isEqualTo(before);
    }

    private static Response raw(String body) {
        return Response.raw(200, json(body).text());
    }

    private Embedded embed(Api api, Response response) {
        loopback.simulator.embeddingScript(call -> response);
        return embed(loopback, api, "a", "b");
    }

    private static Embedded embed(Loopback through, Api api, String... texts) {
        var model =
                Fixtures.model(Fixtures.provider(api, through.simulator.url(), Fixtures.KEY), json("{'dimensions':2}"));
        return through.client.embed(model, List.of(texts), 20_000).await();
    }
}
