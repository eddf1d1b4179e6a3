package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;

/** An MCP server whose tool {@code run} does what its arguments say. As a program it speaks on stdio. */
final class TinyMcpServer {
    private static final String FIRST_PAGE = """
            {'nextCursor':'2','tools':[{'name':'odd','inputSchema':{'type':'object','required':7}}]}""";
    private static final String LAST_PAGE = """
            {'tools':[{'name':'run','description':'Runs','annotations':{'readOnlyHint':true},\
            'inputSchema':{'type':'object','required':['x']}}]}""";

    private TinyMcpServer() {}

    public static void main(String[] args) throws IOException {
        var out = new PrintStream(System.out, true, UTF_8);
        out.println("A banner, which is no message");
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.contains("\"exit\"")) {
                System.exit(3);
            }
            answer(line).ifPresent(out::println);
        }
    }

    /** The entry of {@code mcp_servers} that starts it. */
    static String program() {
        return "{command: ['%s', '-XX:TieredStopAtLevel=1', -cp, '%s', %s], env: {TOKEN: %s}}"
                .formatted(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        System.getProperty("java.class.path"),
                        TinyMcpServer.class.getName(),
                        Toolbox.SECRET);
    }

    static Optional<String> answer(String line) {
        JsonNode message = new JsonText(line).tree();
        JsonNode params = message.path("params");
        if (!message.has("id") || params.path("arguments").has("hang")) {
            return Optional.empty();
        }
        ObjectNode reply = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").set("id", message.get("id"));
        switch (message.path("method").asText()) {
            case "initialize" -> reply.putObject("result").put("protocolVersion", "2025-06-18");
            case "tools/list" ->
                reply.putPOJO(
                        "result", new JsonText((params.has("cursor") ? LAST_PAGE : FIRST_PAGE).replace('\'', '"')));
            case "tools/call" -> run(line, params.path("arguments"), reply);
            default -> reply.putObject("result");
        }
        return Optional.of(JsonText.of(reply).text());
    }

    private static void run(String line, JsonNode arguments, ObjectNode reply) {
        if (arguments.has("result") || arguments.has("error")) {
            reply.setAll((ObjectNode) arguments);
            return;
        }
        reply.putObject("result")
                .putObject("structuredContent")
                .put("line", line)
                .put("pid", ProcessHandle.current().pid())
                .put("folder", Path.of("").toAbsolutePath().toString())
                .put("token", System.getenv("TOKEN"))
                .putPOJO("variables", System.getenv().keySet());
    }
}
