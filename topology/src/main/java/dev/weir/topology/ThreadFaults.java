package dev.weir.topology;

import com.google.common.base.Throwables;
import java.util.List;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/** Tells the faults of a stream thread that a new thread would not meet again. */
final class ThreadFaults {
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
}
