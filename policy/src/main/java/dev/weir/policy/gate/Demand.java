package dev.weir.policy.gate;

import dev.weir.policy.protocol.News;

/** Tickets that arrive and calls that start, each per second, averaged over about the last second. */
public record Demand(double arrived, double started, long at) {
    static final Demand NONE = new Demand(0, 0, 0);

    Demand with(News news, long now) {
        double fade = Math.exp(-Math.max(0, now - at) / 1_000.0);
        return new Demand(
                arrived * fade + news.arrived(), started * fade + news.permits().taken(), now);
    }
}
