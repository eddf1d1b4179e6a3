package dev.weir.app.runtime;

import dev.weir.app.CannotRun;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes things in the reverse order of their opening. One that fails to close does not keep the others open. */
public final class Closer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Closer.class);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    public <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    /** Closes what has been opened so far if {@code opening} throws. */
    public <T> T unlessItFails(Supplier<T> opening) {
        try {
            return opening.get();
        } catch (RuntimeException e) {
            throw abandon(e);
        }
    }

    /** Closes what has been opened so far, and gives the exception to throw for {@code fault}. */
    RuntimeException abandon(RuntimeException fault) {
        close();
        return fault instanceof KafkaException ? CannotRun.of("Cannot use Kafka", fault) : fault;
    }

    @Override
    public void close() {
        while (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (Exception e) {
                LOG.warn("Something did not close cleanly", e);
            }
        }
    }
}
