package dev.weir.client;

import dev.weir.model.Labelled;

/** Weir's topics. */
public enum Topic implements Labelled {
    REQUESTS(true),
    RESULTS(true),
    TRIAGE(true),
    DLQ(true),
    EVENTS(true),
    CIRCUITS(true),
    ACCEPTED(false),
    ATTEMPTS(false),
    CLASSIFIED(false),
    RETRY(false),
    FALLBACK(false),
    GATE(false),
    CACHE(false),
    COMMANDS(false);

    private final boolean isPublic;

    Topic(boolean isPublic) {
        this.isPublic = isPublic;
    }

    /** Public topics may have any partition count. The pipeline's own all have the same. */
    public boolean isPublic() {
        return isPublic;
    }
}
