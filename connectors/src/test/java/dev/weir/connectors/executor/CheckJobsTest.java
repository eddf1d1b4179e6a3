package dev.weir.connectors.executor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckJobsTest {
    @Test
    void aTaskThatHasItsShareOfSlowChecksGetsTheRestBack() throws Exception {
        Config config = ConfigLoader.parse(
                "providers: {p: {}}\nmodels: {m: {}}\ntasks: {t: {models: m}}", Path.of("."), Map.of());
        var job = new Job.Vet(new AttemptId("e", 0), "t", "r", "{\"input\": \"hi\"}".getBytes(UTF_8));
        BlockingQueue<Message> answers = new LinkedBlockingQueue<>();
        var busy = new CompletableFuture<Void>();
        List<Message> all = new ArrayList<>();

        try (var workers = new Workers()) {
            IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .forEach(thread -> workers.execute(busy::join));
            var checks = new CheckJobs(config, workers);
            IntStream.range(0, 300).forEach(each -> checks.vet(job, answers::add));
            busy.complete(null);
            while (all.size() < 300) {
                all.add(answers.poll(30, TimeUnit.SECONDS));
            }
        }

        assertThat(all).filteredOn(RunMessage.Vetted.class::isInstance).hasSize(256);
        assertThat(all)
                .filteredOn(new RunMessage.Unanswered(job.id(), false)::equals)
                .hasSize(44);
    }
}
