package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.JsonText;
import org.junit.jupiter.api.Test;

class GroundingTest {
    private static final String ORIGINAL =
            "{name: \"Caf\\u00e9 \\\"Sol\\\"\" sum: 1,250.50 seats: [100,200] tip: -2 dir: \"C:\\new\"}";

    @Test
    void acceptsARepairOfSyntaxAlone() {
        var repaired = new JsonText("""
                {"name":"Café \\"Sol\\"","sum":1250.5,"seats":[100,200],"tip":-2,"dir":"C:\\\\new","open":null}""");
        assertThat(Grounding.addedFacts(repaired, ORIGINAL)).isEmpty();
    }

    @Test
    void namesEachInventedValue() {
        assertThat(Grounding.addedFacts(new JsonText("{\"sum\":250.5,\"more\":[\"EUR\"]}"), ORIGINAL))
                .satisfiesExactly(
                        error -> assertThat(error).startsWith("$.sum: 250.5"),
                        error -> assertThat(error).startsWith("$.more[0]: \"EUR\""));
    }
}
