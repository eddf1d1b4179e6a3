package dev.weir.connectors.executor;

import dev.weir.client.SchemaRegistry;
import dev.weir.connectors.Daemons;
import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.SchemaMessage;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the registry for the schemas of records that wait. */
final class SchemaLookUps implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaLookUps.class);
    private static final int THREADS = 4;

    /** Records of noise can name any number of ids, and a registry that hangs must not fill the executor with them. */
    private static final int MOST_WAITING = 64;

    private static final int MOST_SCHEMA_CHARS = 200_000;

    private final @Nullable SchemaRegistry registry;
    private final ExecutorService threads = Daemons.pool("weir-registry", THREADS);
    private final Semaphore room = new Semaphore(MOST_WAITING);

    SchemaLookUps(@Nullable SchemaRegistry registry) {
        this.registry = registry;
    }

    void lookUp(Job.SchemaLookUp job, Consumer<Message> answer) {
        if (!room.tryAcquire()) {
            answer.accept(new SchemaMessage.LookedUp(null, "The schema registry is slow to answer."));
            return;
        }
        threads.execute(() -> {
            SchemaMessage.LookedUp found = ask(job.schemaId());
            room.release();
            answer.accept(found);
        });
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private SchemaMessage.LookedUp ask(int id) {
        if (registry == null) {
            return new SchemaMessage.LookedUp(null, "This instance has no schema_registry.");
        }
        try {
            return new SchemaMessage.LookedUp(
                    registry.schema(id).map(SchemaLookUps::storable).orElse(null), null);
        } catch (SchemaRegistry.Failure | RuntimeException e) {
            LOG.warn("Records of schema {} wait: {}", id, e.getMessage());
            return new SchemaMessage.LookedUp(null, String.valueOf(e.getMessage()));
        }
    }

    /** One that might not fit a record becomes one of a type that Weir refuses, under a name that tells why. */
    private static WriterSchema storable(WriterSchema schema) {
        return schema.texts().stream().mapToLong(String::length).sum() <= MOST_SCHEMA_CHARS
                ? schema
                : new WriterSchema("longer than " + MOST_SCHEMA_CHARS + " characters", List.of());
    }
}
