package dev.weir.connectors.provider;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The heap that one model's large replies may take, from their first byte until they are checked. When it is full, only
 * the oldest is read on, and TCP holds back the rest. Thread-safe.
 */
public final class ReplySpace {
    /** Most replies are smaller, and take no lock and no part in this. */
    private static final int FREE_BYTES = 16 << 10;

    /** How long the oldest may keep the others waiting. */
    static final long TURN_MS = 1_500;

    /** Replies that lose their turn keep their bytes, up to so many times the capacity. */
    private static final int OVERDRAFT = 4;

    private final long capacity;

    /** In the order in which they grew large, each with what makes it read on if it is paused. */
    private final Map<Claim, Optional<Runnable>> large = new LinkedHashMap<>();

    private long used;
    private long turnBegan;

    public ReplySpace(long capacity) {
        this.capacity = capacity;
    }

    public Claim claim() {
        return new Claim();
    }

    /** One reply's part of the space. */
    public final class Claim {
        private volatile int bytes;

        private Claim() {}

        /** If this returns false, reading must pause until {@code resume} is run, on any thread. */
        boolean growTo(int size, Runnable resume) {
            return size <= FREE_BYTES || grow(this, size, resume);
        }

        /** Called now and then for a reply that is paused, so that one which has stalled does not time out the others. */
        void nudge(long nowMs) {
            rotate(nowMs).forEach(Runnable::run);
        }

        public boolean isLarge() {
            return bytes > 0;
        }

        /** Must follow the reply's last {@link #growTo}. */
        public void release() {
            if (isLarge()) {
                vacate(this).forEach(Runnable::run);
            }
        }
    }

    private synchronized boolean grow(Claim claim, int size, Runnable resume) {
        used += size - claim.bytes;
        claim.bytes = size;
        boolean mayRead = used <= capacity
                || large.isEmpty()
                || large.keySet().iterator().next().equals(claim);
        large.put(claim, mayRead ? Optional.empty() : Optional.of(resume));
        return mayRead;
    }

    private synchronized List<Runnable> vacate(Claim claim) {
        used -= claim.bytes;
        claim.bytes = 0;
        large.remove(claim);
        turnBegan = 0;
        return resumable();
    }

    private synchronized List<Runnable> rotate(long nowMs) {
        if (turnBegan == 0) {
            turnBegan = nowMs;
        }
        if (nowMs - turnBegan < TURN_MS || large.isEmpty() || used > OVERDRAFT * capacity) {
            return List.of();
        }
        turnBegan = nowMs;
        Claim oldest = large.keySet().iterator().next();
        large.put(oldest, large.remove(oldest));
        return resumable();
    }

    private List<Runnable> resumable() {
        List<Runnable> resumed = new ArrayList<>();
        for (Map.Entry<Claim, Optional<Runnable>> other :
                Iterables.limit(large.entrySet(), used <= capacity ? large.size() : 1)) {
            other.setValue(Optional.empty()).ifPresent(resumed::add);
        }
        return resumed;
    }
}
