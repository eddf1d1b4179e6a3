package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;

/** What a model's gate takes. Its key is the model's name. */
public sealed interface GateMessage extends Message {

    /** A desk's news, and its queue as it now stands. */
    record Report(int partition, Waiting waiting, News news) implements GateMessage {}

    /** A queue. Its {@code favoured} tickets are owed a turn ahead of every desk's others. */
    record Waiting(int tickets, int favoured, long tokens) {
        public static final Waiting NOBODY = new Waiting(0, 0, 0);
    }

    /** A person opens or closes the circuit. It is answered on {@code events} under its id. */
    record Switch(String id, boolean open) implements GateMessage {}
}
