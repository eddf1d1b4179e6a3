package dev.weir.client;

import dev.weir.model.Result;
import java.util.concurrent.CompletableFuture;

/**
 * A request on its way.
 *
 * @param receipt the {@code command_id} of the event that will say what became of it
 * @param stored completes when Kafka has the request
 * @param result completes with its first result, and is cancelled from the start if nobody is to wait for that
 */
public record Submission(String receipt, CompletableFuture<Void> stored, CompletableFuture<Result> result) {}
