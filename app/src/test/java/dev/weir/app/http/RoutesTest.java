package dev.weir.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.HttpSettings;
import dev.weir.policy.config.HttpSettings.Role;
import dev.weir.policy.config.Limits;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RoutesTest {
    private final Vertx vertx = Instance.newVertx();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void whileKafkaIsAwayAWriteIsRefusedAtOnceAndAReadIsServed() throws Exception {
        var reachesKafka = new AtomicBoolean();
        Router router = Router.router(vertx);
        var routes = new Routes(
                router,
                new Access(new HttpSettings("127.0.0.1", 0, List.of())),
                Limits.DEFAULT,
                vertx.createSharedWorkerExecutor("test"),
                reachesKafka::get);
        routes.get("/", exchange -> Answer.ok("read"), Role.SUBMIT);
        routes.post("/", exchange -> Answer.ok("written"), Role.SUBMIT);
        int port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        HttpRequest.Builder call = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/"));
        HttpRequest read = call.build();
        HttpRequest write = call.POST(HttpRequest.BodyPublishers.ofString("{}")).build();

        assertThat(send(read).statusCode()).isEqualTo(200);
        HttpResponse<String> refused = send(write);
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.body()).contains("No Kafka broker answers");

        reachesKafka.set(true);
        assertThat(send(write).body()).contains("written");
    }

    private static HttpResponse<String> send(HttpRequest request) throws Exception {
        try (var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }
}
