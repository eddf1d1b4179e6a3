package dev.weir.bench.speed;

import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.ToolServer;
import dev.weir.simulator.Script;

/** What a contender does for each request. */
enum Work {
    ONE_CALL(40_000),
    /** Agents are counted as they end, so the backlog must be small beside the number that end in a window. */
    AGENT(2_000);

    private final int backlog;

    Work(int backlog) {
        this.backlog = backlog;
    }

    /** How many requests are kept outstanding on a topic. */
    int backlog() {
        return backlog;
    }

    Setup setup(ToolServer tools) {
        return this == AGENT ? Research.setup(tools) : Extraction.SETUP;
    }

    Script script(Measure measure) {
        return this == AGENT ? Research.script() : Extraction.script(measure);
    }
}
