package dev.weir.connectors.vector;

import dev.langchain4j.model.embedding.onnx.allminilml6v2q.AllMiniLmL6V2QuantizedEmbeddingModel;
import dev.weir.connectors.provider.ProviderClient;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import dev.weir.simulator.Response;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Simulator;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real embedding model, served by the simulator and called as a provider is. */
final class MiniLm implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx();
    private final ProviderClient client = new ProviderClient(vertx, Limits.DEFAULT, Clock.systemUTC());
    private final Simulator simulator = Simulator.start("127.0.0.1", 0, Scenario.HEALTHY.script());
    private final Model model;

    MiniLm(Path cache) throws IOException {
        // Otherwise the tokenizer's library reports its use, may download code, and unpacks into the home folder.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("DJL_CACHE_DIR", cache.toString());
        var weights = new AllMiniLmL6V2QuantizedEmbeddingModel();
        simulator.embeddingScript(call ->
                Response.embeddings(text -> weights.embed(text).content().vector()));
        var provider = new Provider(
                "local",
                Provider.Api.OPENAI,
                URI.create(simulator.url()),
                null,
                null,
                Map.of(),
                Map.of(),
                Provider.StructuredOutput.AUTO,
                null);
        model = new Model(
                "embedder",
                provider,
                "minilm",
                null,
                Duration.ofSeconds(10),
                null,
                new JsonText("{}"),
                Model.Allowed.UNKNOWN,
                Model.Breaker.DEFAULT,
                Model.ToolCalls.NATIVE);
    }

    List<float[]> embed(List<String> texts) {
        return client.embed(model, texts, 20_000).await().vectors();
    }

    float[] embed(String text) {
        return embed(List.of(text)).getFirst();
    }

    @Override
    public void close() {
        client.close().await();
        vertx.close().await();
        simulator.close();
    }
}
