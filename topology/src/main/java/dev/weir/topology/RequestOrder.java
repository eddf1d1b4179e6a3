package dev.weir.topology;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.RateLimiter;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.TimestampExtractor;

/**
 * A task takes its oldest input first. Making requests look young puts running work ahead of them, so that a backlog cannot
 * hide finished calls. A few keep their age, so that a long drain of one model's work cannot shut all new requests out.
 */
final class RequestOrder implements TimestampExtractor {
    private static final long LAST_IN_LINE = 1L << 62;
    private static final double IN_TURN_PER_SECOND = 200;

    private final RateLimiter inTurn = RateLimiter.create(IN_TURN_PER_SECOND);

    /** The time that a record had on its topic. */
    static long written(long extracted) {
        return extracted % LAST_IN_LINE;
    }

    @Override
    public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
        return Longs.constrainToRange(record.timestamp(), 0, LAST_IN_LINE - 1)
                + (inTurn.tryAcquire() ? 0 : LAST_IN_LINE);
    }
}
