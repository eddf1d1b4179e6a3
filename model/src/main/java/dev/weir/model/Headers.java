package dev.weir.model;

/** The record headers that Weir sets and reads. */
public final class Headers {
    public static final String PREFIX = "weir.";

    /** On an event: its type, so that a consumer can skip it without parsing. */
    public static final String EVENT = "weir.event";

    /** On a case: the key of its request in the pipeline. */
    public static final String RUN = "weir.run";

    /** On a request: any value, which comes back as the {@code command_id} of the event that accepts it or knows it. */
    public static final String RECEIPT = "weir.receipt";

    /** On a request: stands in for its id when repeats are looked for. */
    public static final String IDENTITY = "weir.identity";

    /** On a request: its id if it has none, in place of one made from its offset. */
    public static final String DEFAULT_ID = "weir.default_id";

    /** On a request: its task, whatever {@code task_type} says. */
    public static final String TASK = "weir.task";

    /** On a record of another shape: the source that maps it to a request. */
    public static final String SOURCE = "weir.source";

    /** On a request: the way by which it came, such as {@code http}, for the ledger. */
    public static final String TRIGGER = "weir.trigger";

    private Headers() {}
}
