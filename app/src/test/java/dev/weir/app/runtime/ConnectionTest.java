package dev.weir.app.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionTest {
    @Test
    void aMalformedLoginIsRefusedWithoutQuotingIt() {
        assertThatThrownBy(() -> clusterWith("username=u password=open sesame;"))
                .isInstanceOf(CannotRun.class)
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("sesame")
                .hasNoCause();
    }

    @Test
    void aSoundLoginIsPassedOn() throws ConfigException {
        assertThat(clusterWith("username=\"u\" password=\"open sesame\";").properties())
                .containsKey("sasl.jaas.config");
    }

    private static Cluster clusterWith(String options) throws ConfigException {
        String yaml = """
                kafka:
                  bootstrap_servers: 127.0.0.1:9092
                  properties: {sasl.jaas.config: 'org.apache.kafka.common.security.plain.PlainLoginModule required %s'}
                providers: {p: {}}
                models: {m: {}}
                tasks: {t: {models: m}}
                """.formatted(options);
        return Connection.cluster(ConfigLoader.parse(yaml, Path.of(""), Map.of()), "127.0.0.1:9092");
    }
}
