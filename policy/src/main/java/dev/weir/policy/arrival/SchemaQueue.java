package dev.weir.policy.arrival;

import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.machine.Stored;
import org.jspecify.annotations.Nullable;

/**
 * One schema on one partition, and the records that wait for it. They are rows, numbered from {@code head} to {@code tail}.
 *
 * @param answered whether the registry has said what it has, which with no {@code schema} is nothing
 * @param dueAt when to ask again, or once it has answered, to forget that
 */
public record SchemaQueue(
        boolean answered, @Nullable WriterSchema schema, long head, long tail, int failures, long dueAt)
        implements Stored {
    boolean isEmpty() {
        return head == tail;
    }

    SchemaQueue between(long first, long end) {
        return new SchemaQueue(answered, schema, first, end, failures, dueAt);
    }

    SchemaQueue asking(int failed, long againAt) {
        return new SchemaQueue(false, null, head, tail, failed, againAt);
    }
}
