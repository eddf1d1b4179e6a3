package dev.weir.connectors.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.JsonText;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Reply;
import io.vertx.core.MultiMap;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Small valid inputs. JSON in these tests is written with single quotes. */
final class Fixtures {
    static final String KEY = "sk-test-0123456789abcdef";
    static final JsonText NO_PARAMS = json("{}");
    static final Clock CLOCK = Clock.fixed(Instant.parse("2030-05-06T07:00:00Z"), ZoneOffset.UTC);
    static final Conversation HELLO =
            new Conversation("Be brief.", List.of(ChatMessage.user("Hello")), List.of(), null, false);

    private Fixtures() {}

    static JsonText json(String singleQuoted) {
        return new JsonText(singleQuoted.replace('\'', '"'));
    }

    static Provider provider(Api api, String baseUrl, String key) {
        return new Provider(
                "test", api, URI.create(baseUrl), key, null, Map.of(), Map.of(), Provider.StructuredOutput.AUTO, null);
    }

    static Model model(Provider provider, JsonText params) {
        return new Model(
                "test",
                provider,
                "m1",
                null,
                Duration.ofSeconds(10),
                null,
                params,
                Model.Allowed.UNKNOWN,
                Model.Breaker.DEFAULT,
                Model.ToolCalls.NATIVE);
    }

    static Invocation invocation(Api api, String baseUrl, Conversation conversation) {
        return new Invocation(model(provider(api, baseUrl, KEY), NO_PARAMS), conversation, NO_PARAMS, null, false);
    }

    static Classifier classifier(Api api) {
        return new Classifier(
                Dialect.of(api).replies(),
                Secrets.of(provider(api, "http://localhost", KEY)),
                true,
                Limits.DEFAULT,
                CLOCK);
    }

    /** Each header is written as {@code name: value}. */
    static Reply classify(Api api, int status, String body, String... headers) {
        MultiMap map = MultiMap.caseInsensitiveMultiMap();
        Stream.of(headers).map(header -> header.split(": ", 2)).forEach(pair -> map.add(pair[0], pair[1]));
        return classifier(api).classify(status, map, json(body).text().getBytes(UTF_8));
    }
}
