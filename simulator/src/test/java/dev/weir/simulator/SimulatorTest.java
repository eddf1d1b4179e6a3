package dev.weir.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimulatorTest {
    private final HttpClient http = HttpClient.newHttpClient();
    private Simulator simulator;

    @BeforeEach
    void start() throws IOException {
        simulator = Simulator.start("127.0.0.1", 0, Scenario.HEALTHY.script());
    }

    @AfterEach
    void stop() {
        simulator.close();
    }

    @Test
    void logsAndCountsCallsByModelAndStatus() throws Exception {
        simulator.script(call -> call.model().equals("down") ? Response.serverError() : Response.answer("12345"));
        ask("up");
        ask("up");
        ask("down");

        assertThat(simulator.calls())
                .extracting(CallRecord::model, CallRecord::status, CallRecord::tokensIn, CallRecord::tokensOut)
                .containsExactly(tuple("up", 200, 2L, 2L), tuple("up", 200, 2L, 2L), tuple("down", 500, 2L, 0L));
        assertThat(send(to("/stats")).body())
                .isEqualTo("{\"calls\":3,\"models\":{\"down\":{\"500\":1},\"up\":{\"200\":2}}}");
    }

    @Test
    void floodsExactlyAsManyBytesAsAsked() throws Exception {
        simulator.script(call -> Response.flood(200_001));

        assertThat(ask("any").body()).hasSize(200_001);
    }

    @Test
    void reportsAScriptThatThrows() throws Exception {
        simulator.script(call -> {
            throw new IllegalStateException("out of lines");
        });

        assertThat(ask("any").body()).contains("out of lines");
    }

    @Test
    void refusesWhatIsNotACall() throws Exception {
        assertThat(send(to("/elsewhere")).statusCode()).isEqualTo(404);
        assertThat(send(to("/v1/messages").POST(HttpRequest.BodyPublishers.ofString("{")))
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void namesAPortThatIsTaken() {
        assertThatThrownBy(() -> Simulator.start("127.0.0.1", simulator.port(), Scenario.HEALTHY.script()))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("port " + simulator.port());
    }

    private HttpResponse<String> ask(String model) throws Exception {
        String body = "{\"model\":\"" + model + "\",\"messages\":[{\"role\":\"user\",\"content\":\"Hello!\"}]}";
        return send(to("/v1/chat/completions").POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(simulator.url() + path));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
