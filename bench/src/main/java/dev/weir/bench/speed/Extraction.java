package dev.weir.bench.speed;

import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Script;

/** The task that every contender is given: a 2 KB prompt, and an answer that must fit a schema. */
final class Extraction {
    /** Of both the task and its model. */
    static final String NAME = "extract";

    static final String SCHEMA = """
            {"type": "object", "required": ["vendor", "total"], \
            "properties": {"vendor": {"type": "string"}, "total": {"type": "number"}}}""";

    static final String ANSWER = "{\"vendor\":\"Acme\",\"total\":12.5}";

    static final Requests REQUESTS = Requests.of(NAME).sized(2_048);
    static final Setup SETUP = Setup.EMPTY.model(NAME, "").task(NAME, "models: " + NAME + ", schema: " + SCHEMA);

    /** As it stands on the requests topic. */
    record Request(String requestId, String taskType, String tenantId, String input) {}

    private Extraction() {}

    static Request request(String id) {
        return new Request(id, NAME, REQUESTS.tenant(), REQUESTS.prompt(id));
    }

    static Script script(Measure measure) {
        return Scenario.HEALTHY
                .withAnswer(ANSWER)
                .withLatency(measure.callTime())
                .script();
    }
}
