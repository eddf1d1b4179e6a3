package dev.weir.client;

import dev.weir.model.Result;
import java.util.concurrent.CompletableFuture;

/**
 * A request on its way.
 *
 * @param receipt the {@code command_id} of the event that will say what became of it
 * @param stored completes when Kafka has the request
 * @param accepted completes when the flow has it
 * @param result completes with its first result. These two are kept up only for a request that is awaited
 */
public record Submission(
        String receipt,
        CompletableFuture<Void> stored,
        CompletableFuture<?> accepted,
        CompletableFuture<Result> result) {}
