package dev.weir.topology;

import com.google.common.base.Stopwatch;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs how long each partition's state took to restore, which is the part of a recovery that grows with the state. */
final class RestoreLog implements StateRestoreListener {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreLog.class);

    private final Map<TopicPartition, Stopwatch> running = new ConcurrentHashMap<>();

    @Override
    public void onRestoreStart(TopicPartition partition, String store, long from, long to) {
        running.put(partition, Stopwatch.createStarted());
    }

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {}

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long records) {
        Stopwatch watch = running.remove(partition);
        long ms = watch == null ? 0 : watch.elapsed().toMillis();
        LOG.info("Restored {} records of state in {} ms, for partition {}", records, ms, partition.partition());
    }
}
