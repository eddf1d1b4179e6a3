package dev.weir.bench.speed;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** A contender that is called from its own process, with a blocking function from prompt to answer. */
final class DirectService implements Service {
    private final ExecutorService callers;
    private final int concurrency;
    private final UnaryOperator<String> workflow;

    DirectService(int concurrency, UnaryOperator<String> workflow) {
        this.callers = Executors.newFixedThreadPool(concurrency);
        this.concurrency = concurrency;
        this.workflow = workflow;
    }

    @Override
    public CompletableFuture<?> submit(Extraction.Request request) {
        return CompletableFuture.supplyAsync(() -> workflow.apply(request.input()), callers);
    }

    /** One more request waits for each caller. */
    @Override
    public int saturatedAt() {
        return 2 * concurrency;
    }
}
