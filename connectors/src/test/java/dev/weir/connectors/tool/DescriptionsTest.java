package dev.weir.connectors.tool;

import static dev.weir.connectors.tool.Toolbox.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.policy.config.Tool;
import dev.weir.policy.config.load.ConfigException;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DescriptionsTest {
    private final Vertx vertx = Vertx.vertx();
    private final TinyMcpSite site = new TinyMcpSite(vertx);
    private final List<String> notices = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void takesSchemaAndDescriptionFromAnyPageButNotAnnotations() throws Exception {
        Tool tool = described("{run: {mcp: tiny}}").get("run");

        assertThat(tool.description()).isEqualTo("Runs");
        assertThat(tool.parameters().text()).isEqualTo(json("{'type':'object','required':['x']}"));
        assertThat(tool.effects().sideEffects()).isTrue();
        assertThat(notices).isEmpty();
    }

    @Test
    void asksNoServerWhoseToolsHaveParameters() throws Exception {
        assertThat(described("{run: {mcp: tiny, parameters: {type: object}}}")).containsOnlyKeys("run");
        assertThat(site.handshakes).hasValue(0);
    }

    @Test
    void namesAToolThatIsMissingOrHasABadSchema() {
        assertThatThrownBy(() -> described("{walk: {mcp: tiny}}"))
                .isInstanceOf(IOException.class)
                .hasMessage("tools.walk: MCP server tiny has no tool named walk. It has odd, run.");
        assertThatThrownBy(() -> described("{odd: {mcp: tiny}}"))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("tools.odd", "schema", "It has odd, run.");
    }

    @Test
    void usesTheSavedCopyWhileAServerIsDown() throws Exception {
        Map<String, Tool> first = described("{run: {mcp: tiny}}");
        site.status = 503;

        assertThat(described("{run: {mcp: tiny}}")).isEqualTo(first);
        assertThat(notices).singleElement().asString().contains("tiny", "HTTP 503", "saved");
    }

    @Test
    void saysWhatToDoWithNoServerAndNoCopy() {
        site.close();

        assertThatThrownBy(() -> described("{run: {mcp: tiny}}"))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("MCP server tiny", "ConnectException", "`parameters`");
    }

    private Map<String, Tool> described(String tools) throws ConfigException, IOException {
        try (var toolbox = new Toolbox(vertx, folder, site.entry() + "tools: " + tools)) {
            return toolbox.client.described(folder.resolve("state/tools.json"), notices::add);
        }
    }
}
