package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class ThreadFaultsTest {
    @Test
    void aTransactionThatExpiredDuringAFreezeEndsNoInstanceAndAFullDiskDoes() {
        assertThat(ThreadFaults.passes(
                        new StreamsException(new KafkaException(new InvalidTxnStateException("expired")))))
                .isTrue();
        assertThat(ThreadFaults.passes(new StreamsException(new IOException("No space left on device"))))
                .isFalse();
    }
}
