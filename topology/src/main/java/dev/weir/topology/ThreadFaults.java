package dev.weir.topology;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the faults of a stream thread that a new thread would not meet again. */
final class ThreadFaults {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadFaults.class);
    /** A broker that is away comes back, and a transaction that expired during a freeze is worked again. */
    private static final List<Class<? extends Exception>> PASSING = List.of(
            TimeoutException.class,
            InvalidTxnStateException.class,
            TransactionAbortableException.class,
            ApplicationRecoverableException.class);

    private ThreadFaults() {}

    static boolean passes(Throwable fault) {
        return Throwables.getCausalChain(fault).stream()
                .anyMatch(cause -> PASSING.stream().anyMatch(kind -> kind.isInstance(cause)));
    }

    /** Completes {@code ending} with a fault that would come again. */
    static StreamThreadExceptionResponse respondTo(Throwable fault, CompletableFuture<Throwable> ending) {
        LOG.error("A stream thread failed", fault);
        if (passes(fault)) {
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        ending.complete(fault);
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }
}
