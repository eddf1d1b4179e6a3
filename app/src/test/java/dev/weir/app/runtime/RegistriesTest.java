package dev.weir.app.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.RecordWriter;
import dev.weir.client.Records;
import dev.weir.client.SchemaRegistry;
import dev.weir.client.Topic;
import dev.weir.model.CircuitStatus;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RegistriesTest {
    private final List<String> logins = new CopyOnWriteArrayList<>();
    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private final List<String> notices = new ArrayList<>();
    private HttpServer registry;

    @BeforeEach
    void start() throws IOException {
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("authorization"));
            String answer = (answers.size() > 1 ? answers.remove() : answers.element()).replace('\'', '"');
            exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
            exchange.getResponseBody().write(answer.substring(4).getBytes(UTF_8));
            exchange.close();
        });
        registry.start();
    }

    @AfterEach
    void stop() {
        registry.stop(0);
    }

    private Config config(String... replies) throws ConfigException {
        answers.addAll(List.of(replies));
        return ConfigLoader.parse("""
                kafka: {format: avro}
                schema_registry: {url: 'http://127.0.0.1:%d', token: secret}
                providers: {p: {}}
                models: {m: {}}
                tasks: {t: {models: m}}
                """.formatted(registry.getAddress().getPort()), Path.of("."), Map.of());
    }

    private RecordWriter writer(Config config) {
        return Registries.writer(config, Cluster.at("unused:1"), notices::add, new CompletableFuture<>());
    }

    @Test
    void aStartWaitsOutAnOutageAndSaysSo() throws ConfigException {
        RecordWriter writer = writer(config("503 <h1>", "200 {'id': 7}"));

        assertThat(writer.write(Topic.CIRCUITS, new CircuitStatus("m", CircuitStatus.State.CLOSED, null, null, null)))
                .startsWith(0, 0, 0, 0, 7);
        assertThat(notices).singleElement().asString().contains("HTTP 503");
        assertThat(logins).containsOnly("Bearer secret");
    }

    @Test
    void aRefusalEndsTheStartWithTheRegistrysWords() throws ConfigException {
        Config config = config("404 {'error_code': 40401}", "409 {'message': 'incompatible with an earlier schema'}");

        assertThatThrownBy(() -> writer(config))
                .isInstanceOf(CannotRun.class)
                .hasMessageContainingAll("weir.results-value", "incompatible");
    }

    @Test
    void onlyTheRegistrysOwnWordMakesAnIdUnknown() throws Exception {
        SchemaRegistry client =
                Registries.of(config("404 <h1>Not found</h1>", "200 <h1>Log in</h1>", "404 {'error_code': 40403}"));

        assertThatThrownBy(() -> client.schema(1)).hasMessageContaining("HTTP 404");
        assertThatThrownBy(() -> client.schema(1)).hasMessageContaining("does not answer as a schema registry");
        assertThat(client.schema(1)).isEmpty();
    }

    @Test
    void aSchemaIsReadWithThoseThatItRefersTo() throws Exception {
        SchemaRegistry client = Registries.of(config(
                "200 {'schema': '{\\'type\\': \\'array\\', \\'items\\': \\'E\\'}', 'references': [{'subject': 'e', 'version': 1}]}",
                "200 {'schema': '{\\'type\\': \\'enum\\', \\'name\\': \\'E\\', \\'symbols\\': [\\'A\\']}'}"));

        assertThat(Records.through(client).json(new byte[] {0, 0, 0, 0, 1, 2, 0, 0}))
                .asString()
                .isEqualTo("[\"A\"]");
    }
}
