package dev.weir.bench.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import dev.weir.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** DBOS, with one workflow for each request and a step for each call. Workflows run on the caller's thread, which beats a queue. */
public final class DbosPeer {
    /** Public, like its implementation, since DBOS calls it by reflection. */
    public interface Extractor {
        String extract(String prompt);
    }

    public static final class OneStep implements Extractor {
        private final DBOS dbos;
        private final CheckedCall call;

        OneStep(DBOS dbos, CheckedCall call) {
            this.dbos = dbos;
            this.call = call;
        }

        @Override
        @Workflow
        public String extract(String prompt) {
            return dbos.runStep(() -> call.await(prompt), "call");
        }
    }

    public static final class Agent implements Extractor {
        private final DBOS dbos;
        private final AgentCalls calls;

        Agent(DBOS dbos, AgentCalls calls) {
            this.dbos = dbos;
            this.calls = calls;
        }

        /** A step stores only what it adds, and a recovery would build the transcript again from those. */
        @Override
        @Workflow
        public String extract(String prompt) {
            List<Object> transcript = new ArrayList<>(List.of(Map.of("role", "user", "content", prompt)));
            while (true) {
                String reply = dbos.runStep(() -> calls.plan(transcript), "plan");
                JsonNode message = Json.read(reply, JsonNode.class);
                if (!message.has("tool_calls")) {
                    return message.path("content").asText();
                }
                transcript.add(message);
                for (JsonNode call : message.path("tool_calls")) {
                    String key = DBOS.workflowId() + "-" + transcript.size();
                    String result = dbos.runStep(() -> calls.callTool(call, key), "tool");
                    transcript.add(Map.of("role", "tool", "tool_call_id", call.path("id"), "content", result));
                }
            }
        }
    }

    /** For DBOS's own listener and pollers, so that no caller waits for a connection. */
    private static final int SPARE_CONNECTIONS = 4;

    private DbosPeer() {}

    static Service start(Assignment assignment) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(Postgres.jdbcUrl(assignment.serverPort()));
        pool.setMaximumPoolSize(assignment.concurrency() + SPARE_CONNECTIONS);
        // With no Conductor key and no admin server, it talks to nothing but its database.
        var dbos = new DBOS(DBOSConfig.defaults("weir-bench").withDataSource(pool));
        Extractor workflow = switch (assignment.trial().work()) {
            case ONE_CALL -> new OneStep(dbos, assignment.newCall());
            case AGENT -> new Agent(dbos, new AgentCalls(assignment.newCall(), assignment.toolUrl()));
        };
        Extractor extractor = dbos.registerProxy(Extractor.class, workflow);
        dbos.launch();
        return new DirectService(assignment.concurrency(), extractor::extract);
    }
}
