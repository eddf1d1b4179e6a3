package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** The sample requests, made new each time. Most are plain invoices, and a few have a total that does not add up. */
final class Traffic {
    private static final List<String> TENANTS = List.of("acme", "globex", "initech");

    private final List<String> invoices;
    private final List<String> questions;
    private final Random random = new Random(1);
    private String lastInvoice = "";
    private int count;

    Traffic() throws IOException {
        this.invoices = lines("invoices", "invoices.jsonl").stream()
                .map(line -> new JsonText(line).tree().path("input").asText())
                .toList();
        this.questions = lines(AgentDemo.EXAMPLE, "requests.jsonl");
    }

    byte[] next() {
        count++;
        ObjectNode request = count % 25 == 5 ? question() : invoice();
        return Json.bytes(request.put("tenant_id", TENANTS.get(count / 10 % TENANTS.size())));
    }

    private ObjectNode question() {
        var request = (ObjectNode) new JsonText(questions.get(count / 25 % questions.size())).tree();
        return request.put("task_type", "support")
                .put("request_id", "ask-" + count)
                .put("session_id", request.path("session_id").asText() + "-" + count / 75);
    }

    private ObjectNode invoice() {
        if (count % 10 != 9) {
            String sample = invoices.get(random.nextInt(4) == 0 ? random.nextInt(invoices.size()) : 0);
            String text = sample.replaceFirst("INV-\\d+", "$0-" + count);
            lastInvoice = count % 60 == 3 ? text.replace("Total: ", "Total: 1") : text;
        }
        return Json.MAPPER
                .createObjectNode()
                .put("task_type", "invoice")
                .put("request_id", "inv-" + count)
                .put("input", lastInvoice);
    }

    private static List<String> lines(String example, String file) throws IOException {
        return new String(Example.read(example, file), UTF_8).lines().toList();
    }
}
