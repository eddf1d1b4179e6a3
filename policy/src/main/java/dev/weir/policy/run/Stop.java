package dev.weir.policy.run;

import dev.weir.model.FailureReason;

/** Why a Call or an Answer gives up, and where the request goes. */
record Stop(Exit exit, FailureReason reason) {
    enum Exit {
        /** Something ran out. The Run picks triage, the degraded answer or the DLQ. */
        EXHAUSTED,
        TRIAGE,
        DEGRADE,
        DLQ
    }

    static Stop exhausted(FailureReason reason) {
        return new Stop(Exit.EXHAUSTED, reason);
    }
}
