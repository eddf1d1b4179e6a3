package dev.weir.connectors.executor;

import dev.weir.model.RequestKey;
import dev.weir.policy.protocol.AttemptId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Logs the faults of one job under its request's ids. */
record JobLog(String run, AttemptId id) {
    private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);

    /** Leaves out the fault's own words, which may quote a prompt or an answer. */
    void error(String message, Throwable fault) {
        var place = new RuntimeException(fault.getClass().getName());
        place.setStackTrace(fault.getStackTrace());
        about(LOG.atError()).setCause(place).log(message);
    }

    void warn(String message, Throwable fault) {
        about(LOG.atWarn()).setCause(fault).log(message);
    }

    private LoggingEventBuilder about(LoggingEventBuilder line) {
        // A tool's call adds its place in the step to the execution's id.
        int end = id.executionId().indexOf('/');
        return line.addKeyValue("request_id", RequestKey.placing(run))
                .addKeyValue(
                        "execution_id",
                        end < 0 ? id.executionId() : id.executionId().substring(0, end))
                .addKeyValue("tenant", RequestKey.tenantOf(run));
    }
}
