package dev.weir.connectors.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Provider;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Reply;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Replays the responses in {@code provider-failures.jsonl}, in the folder that {@code -Dweir.cases} names. */
@EnabledIfSystemProperty(named = "weir.cases", matches = ".+")
class ProviderCasesTest {
    @AutoClose
    private final Loopback loopback = new Loopback();

    @TestFactory
    Stream<DynamicTest> classifiesEachResponse() throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("weir.cases"), "provider-failures.jsonl")).stream()
                .filter(line -> !line.isBlank())
                .map(line -> new JsonText(line).tree())
                .map(example -> DynamicTest.dynamicTest(example.path("id").asText(), () -> replay(example)));
    }

    private void replay(JsonNode example) {
        Response response = Response.raw(
                example.path("status").asInt(), example.path("body").asText());
        for (Map.Entry<String, JsonNode> header : example.path("headers").properties()) {
            response = response.withHeader(header.getKey(), header.getValue().asText());
        }

        Reply reply = loopback.call(
                Provider.Api.valueOf(example.path("dialect").asText().toUpperCase(Locale.ROOT)), response);

        String id = example.path("id").asText();
        assertThat(reply.outcome().label())
                .as(id)
                .isEqualTo(example.path("expect").asText());
        assertThat(reply.waitMs()).as(id).isEqualTo(example.path("wait_ms").asLong(exhaustedForMs(reply)));
    }

    /** A case states only a wait that was asked for outright. Without one, an exhausted limit's reset applies. */
    private static long exhaustedForMs(Reply reply) {
        if (reply.rateLimits() == null
                || !Set.of(Outcome.RATE_LIMIT, Outcome.QUOTA).contains(reply.outcome())) {
            return 0;
        }
        return Stream.of(reply.rateLimits().requests(), reply.rateLimits().tokens())
                .filter(bucket -> bucket != null && bucket.remaining() == 0)
                .mapToLong(RateLimits.Bucket::resetMs)
                .max()
                .orElse(0);
    }
}
