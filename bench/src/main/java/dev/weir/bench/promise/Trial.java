package dev.weir.bench.promise;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.client.Topic;
import dev.weir.model.Result;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One drill's broker, fleet and provider. It gathers the evidence, and ends by checking every promise. */
public final class Trial implements AutoCloseable {
    /** How long after a blow the pipeline may take to be whole again. */
    public static final Duration RECOVERY = Duration.ofSeconds(30);

    private final Testbed testbed;
    private final List<Evidence.Call> calls = Collections.synchronizedList(new ArrayList<>());
    private final RangeSet<Long> excused = TreeRangeSet.create();
    private final Background background;
    private Duration patience = Duration.ofSeconds(3);
    private boolean struck;
    private boolean passed;

    public interface Action {
        void run() throws IOException;
    }

    public Trial(Path jar, Setup setup, int instances) throws IOException {
        this.testbed = new Testbed(jar, setup.and(Background.SETUP), instances, Set.of(Topic.RESULTS, Topic.CIRCUITS));
        this.background = new Background(this);
    }

    public Testbed testbed() {
        return testbed;
    }

    public Fleet fleet() {
        return testbed.fleet();
    }

    /** For the instances that start from now on. */
    public void configure(Setup setup) throws IOException {
        testbed.configure(setup.and(Background.SETUP));
    }

    public void play(String model, Conduct conduct) {
        testbed.provider().play(model, call -> {
            String id = Echo.requestId(call);
            Response right = Echo.answer(id);
            Response response = conduct.respond(call, right);
            calls.add(new Evidence.Call(id, model, call.atMillis(), response.equals(right)));
            return response.after(conduct.latency());
        });
    }

    public Batch send(Requests requests, int count) {
        return testbed.load().burst(requests, count);
    }

    public long callsTo(String model) {
        return testbed.provider().count(model);
    }

    public void awaitCalls(String model, long count) {
        Wait.until(count + " calls to " + model, () -> callsTo(model) >= count);
    }

    /** Breaks a part of the pipeline. Bystanders may wait until it has had the time to recover. */
    public void blow(String what, Action action) throws IOException {
        System.err.println("  " + what);
        struck = true;
        excuse(action, RECOVERY);
    }

    /** Starts and stops instances in good order. Partitions pause while they move, but nothing may be lost. */
    public void deploy(String what, Action action) throws IOException {
        System.err.println("  " + what);
        patience = Duration.ofSeconds(10);
        action.run();
    }

    /** For sending more than the pipeline takes at once. A topic is read in order, so bystanders queue behind it. */
    public void flood(Action action) throws IOException {
        excuse(action, Duration.ZERO);
    }

    /** Waits for every result, then checks the promises and what else the drill must show. */
    public List<Finding> conclude(Function<Evidence, List<Finding>> own) {
        Range<Long> outage = background.stop();
        testbed.collector().awaitAnswers();
        List<Result> results = Reviewer.finalResults(testbed.cluster());
        var evidence = new Evidence(
                testbed.collector().requestIds(),
                results,
                List.copyOf(calls),
                background.bystanders(),
                excused,
                patience,
                struck,
                outage,
                fleet().crashes());
        List<Finding> findings = Stream.concat(
                        own.apply(evidence).stream(),
                        Stream.of(Promise.values()).map(promise -> promise.check(evidence)))
                .toList();
        passed = findings.stream().allMatch(Finding::passed);
        return findings;
    }

    @Override
    public void close() throws IOException {
        if (!passed) {
            System.err.println("  The logs and topics are kept in " + testbed.keepFiles());
        }
        try (testbed) {
            background.abandon();
        }
    }

    private void excuse(Action action, Duration after) throws IOException {
        long start = System.currentTimeMillis();
        action.run();
        excused.add(Range.closed(start, System.currentTimeMillis() + after.toMillis()));
    }
}
