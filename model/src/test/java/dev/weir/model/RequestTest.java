package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RequestTest {
    @Test
    void writesEachFieldUnderItsNameOnTheTopic() {
        Request request = Request.ofMessages("chat", List.of(Map.of("role", "user", "content", "Hi")))
                .id("r1")
                .tenant("acme")
                .user("u")
                .session("s")
                .priority(Priority.HIGH)
                .maxLatency(Duration.ofSeconds(2))
                .maxCostUsd(new BigDecimal("0.10"))
                .metadata(Map.of("row", 7));

        assertThat(Json.read(request.json(), JsonText.class).tree()).isEqualTo(new JsonText("""
                {"task_type": "chat", "request_id": "r1", "messages": [{"role": "user", "content": "Hi"}],
                 "tenant_id": "acme", "user_id": "u", "session_id": "s", "priority": "high",
                 "max_latency_ms": 2000, "max_cost_usd": 0.10, "metadata": {"row": 7}}""").tree());
    }
}
