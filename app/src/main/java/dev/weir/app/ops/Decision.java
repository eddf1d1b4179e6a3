package dev.weir.app.ops;

import dev.weir.policy.protocol.RunMessage;
import org.jspecify.annotations.Nullable;

/** What a person says to a case. {@code text} is the edited output of an approval, the reason for a rejection, or the note of a retry. */
public record Decision(
        RunMessage.Action action,
        String by,
        @Nullable String text,
        @Nullable String arguments) {
    private static final int LONGEST_NAME = 256;
    private static final int LONGEST_NOTE = 4_000;

    public Decision {
        by = author(by);
        if (arguments != null && (text != null || arguments.isBlank())) {
            throw new Refused(
                    Refused.Kind.INVALID,
                    text != null ? "Give an output or arguments, not both." : "The arguments are empty.");
        }
        if (action == RunMessage.Action.REJECT && (text == null || text.isBlank())) {
            throw new Refused(Refused.Kind.INVALID, "A rejection needs a reason.");
        }
        if (text != null && text.isBlank()) {
            throw new Refused(
                    Refused.Kind.INVALID,
                    action == RunMessage.Action.APPROVE ? "The output is empty." : "The note is empty.");
        }
        if (action != RunMessage.Action.APPROVE && text != null && text.length() > LONGEST_NOTE) {
            throw new Refused(Refused.Kind.TOO_LARGE, "A note or a reason may have " + LONGEST_NOTE + " characters.");
        }
    }

    public Decision(RunMessage.Action action, String by, @Nullable String text) {
        this(action, by, text, null);
    }

    static String author(String name) {
        if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw new Refused(
                    Refused.Kind.INVALID, "The name of who does this must have 1 to " + LONGEST_NAME + " characters.");
        }
        return name;
    }
}
