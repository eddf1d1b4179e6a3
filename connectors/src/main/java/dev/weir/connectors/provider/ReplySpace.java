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

    private final long capacity;

    /** In the order in which they grew large, each with what makes it read on if it is paused. */
    private final Map<Claim, Optional<Runnable>> large = new LinkedHashMap<>();

    private long used;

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

        /** Must follow the reply's last {@link #growTo}. */
        public void release() {
            if (bytes > 0) {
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
        List<Runnable> resumed = new ArrayList<>();
        for (Map.Entry<Claim, Optional<Runnable>> other :
                Iterables.limit(large.entrySet(), used <= capacity ? large.size() : 1)) {
            other.setValue(Optional.empty()).ifPresent(resumed::add);
        }
        return resumed;
    }
}
