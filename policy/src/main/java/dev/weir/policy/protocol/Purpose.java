package dev.weir.policy.protocol;

import dev.weir.model.Attempt;

/** Why a model or a tool is called. */
public enum Purpose {
    DRAFT(Attempt.Kind.CALL),
    /** The author sees its answer and the errors. */
    CORRECT(Attempt.Kind.CORRECTION),
    /** The author writes its answer again as JSON, with the input before it. */
    REWRITE(Attempt.Kind.REPAIR),
    /** The task's repair model mends the syntax of a text, and sees nothing else. */
    REPAIR(Attempt.Kind.REPAIR),
    CRITIQUE(Attempt.Kind.CRITIC),
    TOOL(Attempt.Kind.TOOL),
    RECALL(Attempt.Kind.CALL),
    MEMORISE(Attempt.Kind.CALL);

    private final Attempt.Kind kind;

    Purpose(Attempt.Kind kind) {
        this.kind = kind;
    }

    public Attempt.Kind kind() {
        return kind;
    }

    /** Whether the call goes to the task's own chain of models. */
    public boolean byAuthor() {
        return this == DRAFT || this == CORRECT || this == REWRITE;
    }

    public boolean embeds() {
        return this == RECALL || this == MEMORISE;
    }
}
