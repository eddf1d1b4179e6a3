package dev.weir.policy.protocol;

import dev.weir.model.CircuitStatus;
import dev.weir.model.Result;
import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** What the machines that raise alerts are told by others on their own partition. These are never stored. */
public interface AlertMessage extends Message {
    /** A circuit has opened or closed. Probes are no news. {@code cause} is null when it closes. */
    record CircuitMoved(CircuitStatus.@Nullable Cause cause) implements AlertMessage {}

    /** An account is past its share in the period that ends at {@code period}. */
    record RunningLow(long period, long spent) implements AlertMessage {}

    /** An execution's verdict. {@code latencyMs} leaves out the time that it waited for a person. */
    record Judged(Result result, long latencyMs) implements AlertMessage {}
}
