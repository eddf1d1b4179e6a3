package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;

class PacedProcessorTest {
    @Test
    void punctuationStartsAnewWhenTheClockIsSetBack() {
        var context = new MockProcessorContext<String, String>();
        var processor = new PacedProcessor<String, String, String, String>() {
            @Override
            void handle(Record<String, String> record) {}
        };
        processor.init(context);
        var first = context.scheduledPunctuators().getFirst();
        first.getPunctuator().punctuate(100_000);

        context.setCurrentSystemTimeMs(100_000);
        processor.process(new Record<>("key", "value", 0));
        assertThat(first.cancelled()).isFalse();

        context.setCurrentSystemTimeMs(40_000);
        processor.process(new Record<>("key", "value", 0));
        processor.process(new Record<>("key", "value", 0));
        assertThat(context.scheduledPunctuators())
                .extracting(MockProcessorContext.CapturedPunctuator::cancelled)
                .containsExactly(true, false);
    }
}
