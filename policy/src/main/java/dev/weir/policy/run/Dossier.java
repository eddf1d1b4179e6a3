package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.machine.Rows;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Payload;

/** The rows of one execution: its payload, and its drafts by number. */
record Dossier(Rows rows) {
    private static final String PAYLOAD = "payload";

    void open(Payload payload) {
        rows.put(PAYLOAD, payload);
    }

    Payload payload() {
        return rows.get(PAYLOAD, Payload.class);
    }

    /** The bytes of a request that was accepted. */
    byte[] request() {
        return requireNonNull(payload().bytes());
    }

    void keep(int number, Draft draft) {
        rows.put(draftRow(number), draft);
    }

    Draft draft(int number) {
        return rows.get(draftRow(number), Draft.class);
    }

    void close(int drafts) {
        rows.delete(PAYLOAD);
        for (int number = 0; number < drafts; number++) {
            rows.delete(draftRow(number));
        }
    }

    private static String draftRow(int number) {
        return "draft/" + number;
    }
}
