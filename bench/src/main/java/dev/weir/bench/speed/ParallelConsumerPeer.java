package dev.weir.bench.speed;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import io.confluent.parallelconsumer.reactor.ReactorProcessor;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Confluent's Parallel Consumer, unordered and at least once. Each method returns with its threads running. */
final class ParallelConsumerPeer {
    private ParallelConsumerPeer() {}

    /** The core module, where each call holds a thread. */
    static void startThreadPool(Assignment assignment) {
        var relay = new Relay(assignment);
        var processor = ParallelStreamProcessor.createEosStreamProcessor(options(assignment, relay));
        processor.subscribe(relay.topics());
        processor.poll(polled -> relay.answer(polled.value()).join());
    }

    /** The Reactor module, where none does. Since nothing blocks, the work needs no hop to another scheduler. */
    static void startReactor(Assignment assignment) {
        var relay = new Relay(assignment);
        var processor = new ReactorProcessor<>(options(assignment, relay), Schedulers::immediate);
        processor.subscribe(relay.topics());
        processor.react(polled -> Mono.fromFuture(relay.answer(polled.value())));
    }

    private static ParallelConsumerOptions<byte[], byte[]> options(Assignment assignment, Relay relay) {
        return ParallelConsumerOptions.<byte[], byte[]>builder()
                .consumer(relay.newConsumer())
                .ordering(ParallelConsumerOptions.ProcessingOrder.UNORDERED)
                .commitMode(ParallelConsumerOptions.CommitMode.PERIODIC_CONSUMER_ASYNCHRONOUS)
                .maxConcurrency(assignment.concurrency())
                .build();
    }
}
