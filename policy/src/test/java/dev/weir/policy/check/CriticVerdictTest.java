package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CriticVerdictTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {"pass": true, "severity": "none", "issues": []}; false; false
            Verdict: {"Pass": True, "severity": null, "score": 9}; false; false
            {"pass": false, "severity": "Minor"}; false; true
            {"pass": true, "severity": "CRITICAL"}; true; false
            {"pass": true, "severity": "major"}; true; false
            {"pass": false}; true; false
            """)
    void readsAVerdict(String text, boolean rejects, boolean minor) {
        assertThat(CriticVerdict.read(text))
                .get()
                .extracting(CriticVerdict::rejects, CriticVerdict::minor)
                .containsExactly(rejects, minor);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Looks fine.",
                "{\"pass\": \"true\"}",
                "{\"pass\": true",
                "{\"pass\": true, \"PASS\": false}",
                "true"
            })
    void anythingElseIsNoVerdict(String text) {
        assertThat(CriticVerdict.read(text)).isEmpty();
    }

    @Test
    void keepsIssuesOfAnyShape() {
        String text = "{\"pass\":false,\"issues\":[\"late\",null,{\"field\":\"day\"}]}";
        assertThat(CriticVerdict.read(text).orElseThrow().issues()).containsExactly("late", "{\"field\":\"day\"}");
    }

    @Test
    void itsSchemaDescribesAVerdict() {
        JsonNode verdict = new JsonText("{\"pass\":true,\"severity\":\"none\",\"issues\":[]}").tree();
        assertThat(OutputSchema.compile(CriticVerdict.SCHEMA).errors(verdict)).isEmpty();
    }
}
