package dev.weir.connectors.vector;

import com.google.common.hash.Hashing;
import dev.weir.connectors.vector.Vectors.Owner;
import dev.weir.connectors.vector.Vectors.Source;
import dev.weir.model.Json;
import org.jspecify.annotations.Nullable;

/** The digests that rows are found by. They fit an index whatever the ids hold, and leave no id in a tombstone. */
record Keys(String pipeline, String model) {
    byte[] owner(Owner owner) {
        return digest("owner", pipeline, owner.tenant(), owner.user());
    }

    /** Requests with no session share a key that no forget can name. */
    byte[] session(Source source) {
        return session(source.owner().tenant(), source.session());
    }

    byte[] session(@Nullable String tenant, @Nullable String session) {
        return digest("session", pipeline, tenant, session);
    }

    /** Shared by the vectors that can be compared with this one. */
    byte[] space(float[] vector) {
        return digest("space", model, vector.length);
    }

    /** Shared by the answers that may stand in for each other. */
    byte[] shelf(Owner owner, String scope, float[] vector) {
        return digest("shelf", owner(owner), scope, space(vector));
    }

    /** As JSON, no two lists of values read the same. */
    static byte[] digest(@Nullable Object... values) {
        return Hashing.sha256().hashBytes(Json.bytes(values)).asBytes();
    }
}
