package dev.weir.connectors.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.policy.check.OutputSchema;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void slowChecksHoldUpNoQuickOne() throws Exception {
        var schema = OutputSchema.compile(new JsonText("{\"items\": {\"type\": \"integer\"}}"));
        JsonNode many = new JsonText(Collections.nCopies(100_000, 1).toString()).tree();
        var stuck = new CompletableFuture<Void>();
        var quick = new CompletableFuture<List<String>>();
        var slow = new LinkedBlockingQueue<List<String>>();
        try (var workers = new Workers()) {
            for (int i = 0; i < 20; i++) {
                workers.check("t", () -> schema.errors(many), errors -> {
                    stuck.join();
                    slow.add(errors);
                });
            }
            workers.check("t", () -> schema.errors(new JsonText("[1]").tree()), quick::complete);

            assertThat(quick.get(20, TimeUnit.SECONDS)).isEmpty();
            stuck.complete(null);
            assertThat(slow.poll(20, TimeUnit.SECONDS)).isEmpty();
        }
    }
}
