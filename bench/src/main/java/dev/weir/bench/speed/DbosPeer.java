package dev.weir.bench.speed;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;

/** DBOS, with one workflow of one step for each request. Workflows run on the caller's thread, which beats a queue. */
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

    /** For DBOS's own listener and pollers, so that no caller waits for a connection. */
    private static final int SPARE_CONNECTIONS = 4;

    private DbosPeer() {}

    static Service start(Assignment assignment) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(Postgres.jdbcUrl(assignment.serverPort()));
        pool.setMaximumPoolSize(assignment.concurrency() + SPARE_CONNECTIONS);
        // With no Conductor key and no admin server, it talks to nothing but its database.
        var dbos = new DBOS(DBOSConfig.defaults("weir-bench").withDataSource(pool));
        Extractor extractor = dbos.registerProxy(Extractor.class, new OneStep(dbos, assignment.newCall()));
        dbos.launch();
        return new DirectService(assignment.concurrency(), extractor::extract);
    }
}
