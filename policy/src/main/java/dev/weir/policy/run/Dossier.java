package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.agent.Step;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.memory.Recollection;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Payload;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of one execution: its payload, its drafts and steps by number, and what it was told of the past. */
record Dossier(Rows rows) {
    private static final String PAYLOAD = "payload";
    private static final String DRAFT = "draft/";
    private static final String STEP = "step/";
    private static final String MEMORY = "memory";

    void open(Payload payload, List<Step> inherited) {
        rows.put(PAYLOAD, payload);
        IntStream.range(0, inherited.size()).forEach(number -> keep(number, inherited.get(number)));
    }

    Payload payload() {
        return rows.get(PAYLOAD, Payload.class);
    }

    /** The bytes of a request that was accepted. */
    byte[] request() {
        return requireNonNull(payload().bytes());
    }

    void keep(int number, Draft draft) {
        rows.put(DRAFT + number, draft);
    }

    Draft draft(int number) {
        return rows.get(DRAFT + number, Draft.class);
    }

    void dropDrafts(int count) {
        IntStream.range(0, count).forEach(number -> rows.delete(DRAFT + number));
    }

    void keep(int number, Step step) {
        rows.put(STEP + number, step);
    }

    Step lastStep(Trail trail) {
        return rows.get(STEP + (trail.steps() - 1), Step.class);
    }

    Transcript transcript(Execution execution, Trail trail) {
        return new Transcript(
                execution.firstId(),
                trail.steps() == 0
                        ? List.of()
                        : IntStream.range(0, trail.steps())
                                .mapToObj(number -> rows.get(STEP + number, Step.class))
                                .toList());
    }

    void keep(Recollection memory) {
        rows.put(MEMORY, memory);
    }

    Recollection memory(Execution execution) {
        return requireNonNullElse(
                execution.nature().remembers() ? rows.find(MEMORY, Recollection.class) : null, Recollection.NONE);
    }

    void close(Execution execution, Trail trail, int drafts) {
        rows.delete(PAYLOAD);
        dropDrafts(drafts);
        IntStream.range(0, trail.steps()).forEach(number -> rows.delete(STEP + number));
        if (execution.nature().remembers()) {
            rows.delete(MEMORY);
        }
    }
}
