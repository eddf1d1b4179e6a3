package dev.weir.connectors.vector;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.policy.config.VectorSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The failures that take no PostgreSQL to show. */
class DatabaseTest {
    @Test
    @Timeout(15)
    void givesUpOnAServerThatNeverAnswers() throws IOException {
        try (var silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
                var vectors = at("jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/db")) {
            assertThatThrownBy(vectors::check).isInstanceOf(SQLException.class).hasMessageContaining("timed out");
        }
    }

    @Test
    void doesNotQuoteAUrlThatItCannotUse() {
        try (var vectors = at("jdbc:postgresql://weir:hunter2@127.0.0.1/db")) {
            assertThatThrownBy(vectors::check)
                    .hasMessageContaining("not of the form")
                    .hasMessageNotContaining("hunter2");
        }
    }

    private static Vectors at(String url) {
        return new Vectors(new VectorSettings(url, "weir", null, "embedder"), "weir", "minilm");
    }
}
