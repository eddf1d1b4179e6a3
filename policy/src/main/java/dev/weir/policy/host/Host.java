package dev.weir.policy.host;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.machine.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs the actors of one partition: it loads their states, gives them their turns, and keeps their timers.
 *
 * <p>Not thread-safe. What it holds on the heap mirrors the store, so it must be made anew after an abort.
 */
public final class Host {
    private static final int TIMERS_PER_SCAN = 64;

    private final List<Machine<?, ?>> machines;
    private final int partition;
    private final Store store;
    private final Store hubStore;
    private final Post post;
    private final RandomGenerator random;
    private final Timers timers;

    /** The actors that the current record has touched. Each is written once, however many turns it takes. */
    private final Map<Address, Actor<?, ?>> touched = new LinkedHashMap<>();

    private final Map<Address, Actor<?, ?>> hubs = new LinkedHashMap<>();
    private final Deque<Letter> letters = new ArrayDeque<>();
    private long now;
    private boolean started;

    private record Letter(String key, Message message) {}

    /** {@code hubStore} takes the states of hubs, and {@code store} all else. */
    public Host(
            List<Machine<?, ?>> machines,
            int partition,
            Store store,
            Store hubStore,
            Post post,
            RandomGenerator random) {
        this.hubStore = hubStore;
        this.machines = machines;
        this.partition = partition;
        this.store = store;
        this.post = post;
        this.random = random;
        this.timers = new Timers(store);
    }

    public void deliver(String key, Message message, long time) {
        advanceTo(time);
        letters.add(new Letter(key, message));
        settle();
    }

    /** Wakes some of the actors that are due, but no hub. Returns false if there were none. */
    public boolean wakeSome(long time) {
        advanceTo(time);
        return wake(timers.takeDue(now, TIMERS_PER_SCAN));
    }

    /**
     * Wakes the hubs that are due, and returns false if there were none. Nothing is seen before its commit, so waking them
     * just before it delays nothing, and keeps their talk from growing when the thread is slow.
     */
    public boolean wakeHubs(long time) {
        advanceTo(time);
        return wake(hubs.values().stream()
                .filter(hub -> hub.armed <= now)
                .map(hub -> hub.address)
                .toList());
    }

    /** When the first hub wants to be woken. Hubs are on the heap, so they need no timers in the store. */
    public long hubsDueAt() {
        return hubs.values().stream().mapToLong(hub -> hub.armed).min().orElse(Machine.NEVER);
    }

    /** The states of one kind of hub, by key. */
    public <S extends Stored> Map<String, S> hubs(Class<S> stateType) {
        Map<String, S> states = new HashMap<>();
        hubs.forEach((address, hub) -> {
            if (stateType.isInstance(hub.state)) {
                states.put(address.key(), stateType.cast(hub.state));
            }
        });
        return states;
    }

    /** A host may send nothing while it is made, so it starts with its first record or timer. */
    private void advanceTo(long time) {
        now = time;
        if (!started) {
            started = true;
            hubStore.range(Address.FIRST_STATE, Address.pastAllThatStartWith(Address.FIRST_STATE), Integer.MAX_VALUE)
                    .forEach(state ->
                            actor(Address.ofStateKey(state.getKey(), 0)).restart());
            settle();
        }
    }

    private boolean wake(List<Address> due) {
        for (Address address : due) {
            actor(address).wake();
            deliverLetters();
        }
        settle();
        return !due.isEmpty();
    }

    private void settle() {
        deliverLetters();
        touched.values().forEach(Actor::save);
        touched.clear();
    }

    private void deliverLetters() {
        for (Letter letter; (letter = letters.poll()) != null; ) {
            Message message = letter.message();
            Machine<?, ?> machine = machine(candidate -> candidate.messageType().isInstance(message));
            actor(new Address(machine.tag(), letter.key())).receive(message);
        }
    }

    private Actor<?, ?> actor(Address address) {
        return touched.computeIfAbsent(address, this::load);
    }

    private Actor<?, ?> load(Address address) {
        Machine<?, ?> machine = machine(candidate -> candidate.tag() == address.tag());
        return machine.isHub()
                ? hubs.computeIfAbsent(address, absent -> new Actor<>(machine, address, hubStore))
                : new Actor<>(machine, address, store);
    }

    private Machine<?, ?> machine(Predicate<Machine<?, ?>> wanted) {
        for (Machine<?, ?> machine : machines) {
            if (wanted.test(machine)) {
                return machine;
            }
        }
        throw new IllegalArgumentException("No machine takes this message or timer.");
    }

    private final class Actor<S extends Stored, M extends Message> implements Turn {
        private final Machine<S, M> machine;
        private final Address address;
        private final Store home;
        private @Nullable S saved;
        private @Nullable S state;

        /** The due time for which a timer is known to be set. */
        private long armed;

        Actor(Machine<S, M> machine, Address address, Store home) {
            this.home = home;
            this.machine = machine;
            this.address = address;
            byte[] bytes = home.get(address.stateKey());
            this.saved = bytes == null ? null : Codec.decode(bytes, machine.stateType());
            this.state = saved;
            this.armed = dueAt();
        }

        void receive(Message message) {
            state = machine.receive(state, machine.messageType().cast(message), this);
        }

        void restart() {
            state = machine.restarted(requireNonNull(state), this);
        }

        void wake() {
            if (state != null && dueAt() <= now) {
                armed = Machine.NEVER;
                state = machine.wake(state, this);
            }
        }

        @SuppressWarnings("ReferenceEquality") // A machine gives back the state that it has not changed.
        void save() {
            if (state != saved) {
                home.put(address.stateKey(), state == null ? null : Codec.encode(state));
                saved = state;
            }
            long dueAt = dueAt();
            if (dueAt != Machine.NEVER && dueAt != armed && !machine.isHub()) {
                timers.set(address, dueAt, now);
            }
            armed = dueAt;
        }

        private long dueAt() {
            return state == null ? Machine.NEVER : machine.dueAt(state);
        }

        @Override
        public String key() {
            return address.key();
        }

        @Override
        public int partition() {
            return partition;
        }

        @Override
        public int partitions() {
            return post.partitions();
        }

        @Override
        public <T extends Stored> @Nullable T peek(Class<T> stateType, String key) {
            Actor<?, ?> hub = hubs.get(new Address(
                    machine(candidate -> candidate.stateType() == stateType).tag(), key));
            return hub == null ? null : stateType.cast(hub.state);
        }

        @Override
        public long now() {
            return now;
        }

        @Override
        public RandomGenerator random() {
            return random;
        }

        @Override
        public Rows rows() {
            return new StoredRows(store, address);
        }

        @Override
        public void tell(String key, Message message) {
            letters.add(new Letter(key, message));
        }

        @Override
        public void route(String key, Message message) {
            if (post.partitionOf(key) == partition) {
                tell(key, message);
            } else {
                send(Hop.ACCEPTED, key, message);
            }
        }

        @Override
        public void retract(Outlet outlet, byte[] key) {
            post.retract(outlet, key);
        }

        @Override
        public void send(Hop hop, String key, Message message) {
            post.send(hop, null, key, message);
        }

        @Override
        public void send(Hop hop, int target, String key, Message message) {
            post.send(hop, target, key, message);
        }

        @Override
        public boolean publish(Outlet outlet, byte[] key, List<Header> headers, Object record) {
            return post.publish(outlet, key, headers, record);
        }
    }
}
