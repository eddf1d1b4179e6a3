package dev.weir.connectors.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.policy.config.Provider;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.Reply;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @Test
    void hidesAnEchoedKeyInAnswersAndErrors() {
        Reply answer = Fixtures.classify(
                Api.OPENAI,
                200,
                "{'choices':[{'finish_reason':'stop','message':{'content':'It is " + Fixtures.KEY + "'}}]}");
        Reply cutInsideTheKey = Fixtures.classify(Api.OPENAI, 401, "x".repeat(480) + Fixtures.KEY + "x".repeat(100));

        assertThat(answer.text()).isEqualTo("It is [redacted]");
        assertThat(cutInsideTheKey.error()).doesNotContain("sk-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "test", "password", "not-needed"})
    void leavesAnAnswerAloneForADummyKey(String key) {
        Secrets secrets = Secrets.of(Fixtures.provider(Api.OPENAI, "http://localhost", key));

        assertThat(secrets.cleanAnswer("a " + key + " b")).isEqualTo("a " + key + " b");
        assertThat(secrets.cleanError("max_tokens latest: " + key)).isEqualTo("max_tokens latest: [redacted]");
    }

    @Test
    void hidesHeadersAndQueriesThatMayBeSecret() {
        Secrets secrets = Secrets.of(new Provider(
                "p",
                Api.OPENAI,
                URI.create("http://localhost"),
                null,
                null,
                Map.of("Authorization", "Bearer tok-12345678", "X-Team", "accounts"),
                Map.of("sig", "a/b+c=12345", "api-version", "2024-10-21"),
                Provider.StructuredOutput.AUTO,
                null));
        String echo = "tok-12345678 a%2Fb%2Bc%3D12345 accounts 2024-10-21";

        assertThat(secrets.cleanAnswer(echo)).isEqualTo("[redacted] [redacted] accounts 2024-10-21");
        assertThat(secrets.cleanError(echo)).isEqualTo("[redacted] [redacted] [redacted] 2024-10-21");
    }
}
