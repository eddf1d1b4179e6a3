package dev.weir.connectors.provider;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * Spreads calls over as many small HTTP clients as they need. Thread-safe.
 *
 * <p>A Vert.x pool scans its connections for each call, so one pool of 20,000 would make every call slow. A call takes
 * the first lane with room, which keeps the early lanes warm and lets the late ones go idle.
 */
public final class Lanes {
    private static final int CALLS_PER_LANE = 256;
    /** Far above the calls, so that none queues behind connection attempts that timed-out calls left running. */
    private static final int CONNECTIONS_PER_LANE = 16 * CALLS_PER_LANE;

    record Lane(int index, HttpClient client) {}

    private final Vertx vertx;
    private final Supplier<HttpClientOptions> options;
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Integer> calls = new ArrayList<>();
    private final BitSet full = new BitSet();
    private boolean closed;

    public Lanes(Vertx vertx, Supplier<HttpClientOptions> options) {
        this.vertx = vertx;
        this.options = options;
    }

    /** Takes a place, which must be given back by one {@link #leave}. */
    synchronized Lane enter() {
        if (closed) {
            throw new IllegalStateException("the client is closed");
        }
        int index = full.nextClearBit(0);
        if (index == lanes.size()) {
            var pool = new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_LANE).setHttp2MaxSize(CONNECTIONS_PER_LANE);
            lanes.add(new Lane(index, vertx.createHttpClient(options.get(), pool)));
            calls.add(0);
        }
        count(index, 1);
        return lanes.get(index);
    }

    synchronized void leave(Lane lane) {
        count(lane.index(), -1);
    }

    public synchronized Future<Void> close() {
        closed = true;
        return Future.join(lanes.stream().map(lane -> lane.client().close()).toList())
                .mapEmpty();
    }

    private void count(int index, int change) {
        int now = calls.get(index) + change;
        calls.set(index, now);
        full.set(index, now == CALLS_PER_LANE);
    }
}
