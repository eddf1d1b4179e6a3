package dev.weir.bench.speed;

import java.util.concurrent.CompletableFuture;

/** A running contender, as the load sees it. */
interface Service {
    /** Does not wait for the answer. The future fails unless a checked answer comes. */
    CompletableFuture<?> submit(Extraction.Request request);

    /** How many requests must be outstanding for it never to run out of work. */
    int saturatedAt();
}
