package dev.weir.policy.host;

import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Turn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way out of a partition. */
public interface Post {
    int partitions();

    int partitionOf(String key);

    void retract(Turn.Outlet outlet, byte[] key);

    /** With no {@code partition}, the key picks it. */
    void send(Turn.Hop hop, @Nullable Integer partition, String key, Message message);

    /** See {@link Turn#publish}. */
    boolean publish(Turn.Outlet outlet, byte[] key, List<Header> headers, Object record);
}
