package dev.weir.policy.protocol;

import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** What the reader of one schema takes, on each partition that meets it. Its key is the schema's id. */
public sealed interface SchemaMessage extends Message {

    record Read(Arrival arrival) implements SchemaMessage {}

    /** The answer to a {@link Job.SchemaLookUp}. With neither a schema nor an error, the registry has no such id. */
    record LookedUp(@Nullable WriterSchema schema, @Nullable String error) implements SchemaMessage {}
}
