package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void theBarComesBackAtOnceAfterMakingWay() {
        var screen = new ByteArrayOutputStream();
        var progress = new Progress(new PrintStream(screen, true, UTF_8), 80);
        progress.show(new Tally(), 9, 0, 1_000);
        progress.show(new Tally(), 9, 0, 1_100);
        progress.clear();
        screen.reset();

        progress.show(new Tally(), 9, 0, 1_101);
        progress.show(new Tally(), 9, 0, 1_102);

        assertThat(screen.toString(UTF_8)).containsOnlyOnce("0/9");
    }
}
