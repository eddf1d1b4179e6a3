package dev.weir.bench.speed;

import dev.dbos.transact.DBOS;
import dev.weir.model.Labelled;
import java.util.List;

/** Weir, or something that a team might use in its place. */
public enum Contender implements Labelled {
    WEIR("Weir"),
    BARE("Bare loop"),
    PARALLEL("Parallel Consumer"),
    DBOS("DBOS"),
    TEMPORAL("Temporal"),
    /** Shown, but not judged against: unlike Weir, a local activity leaves no record of a call until it has ended. */
    TEMPORAL_LOCAL("Temporal, local activity");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    /** What must be on the PATH. */
    List<Program> programs() {
        return switch (this) {
            case WEIR, BARE, PARALLEL -> List.of();
            case DBOS -> List.of(Program.INITDB, Program.POSTGRES);
            case TEMPORAL, TEMPORAL_LOCAL -> List.of(Program.TEMPORAL);
        };
    }
}
