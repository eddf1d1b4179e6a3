package dev.weir.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Layout;
import dev.weir.client.RecordWriter;
import dev.weir.client.Topic;
import dev.weir.model.Event;
import dev.weir.policy.host.Codec;
import dev.weir.policy.host.Post;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Turn;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Encodes what machines send and forwards it, stamped with the present so that retention counts from now. */
record Outbox(ProcessorContext<Target, byte[]> context, Layout layout, RecordWriter writer, Observer observer)
        implements Post {
    /** Room for the framing of a batch, a record and its headers. */
    private static final int FRAMING_BYTES = 4 << 10;

    static Topic topic(Enum<?> hopOrOutlet) {
        return Topic.valueOf(hopOrOutlet.name());
    }

    /** A message always fits, because intake and the executor limit its parts and its topic was checked at start. */
    @Override
    public void send(Turn.Hop hop, @Nullable Integer partition, String key, Message message) {
        forward(
                topic(hop),
                new Target(key.getBytes(UTF_8), partition != null ? partition : layout.partitionOf(key)),
                Codec.encode(message),
                new RecordHeaders());
    }

    @Override
    public boolean publish(Turn.Outlet outlet, byte[] key, List<Header> headers, Object record) {
        byte[] value = writer.write(topic(outlet), record);
        long size = (long) FRAMING_BYTES + key.length + value.length;
        var carried = new RecordHeaders();
        for (Header header : headers) {
            carried.add(header.name(), header.value());
            size += header.name().length() + header.value().length;
        }
        boolean fits = size <= layout.maxBytes(topic(outlet));
        if (fits) {
            forward(topic(outlet), new Target(key, null), value, carried);
            if (outlet == Turn.Outlet.EVENTS) {
                observer.published((Event) record, headers);
            }
        }
        return fits;
    }

    @Override
    public void retract(Turn.Outlet outlet, byte[] key) {
        forward(topic(outlet), new Target(key, null), null, new RecordHeaders());
    }

    @Override
    public int partitions() {
        return layout.partitions();
    }

    @Override
    public int partitionOf(String key) {
        return layout.partitionOf(key);
    }

    private void forward(Topic topic, Target target, byte @Nullable [] value, RecordHeaders headers) {
        context.forward(new Record<>(target, value, context.currentSystemTimeMs(), headers), Wiring.sinkName(topic));
    }
}
