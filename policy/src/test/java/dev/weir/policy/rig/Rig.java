package dev.weir.policy.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.weir.model.CircuitStatus;
import dev.weir.model.DeadLetter;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import dev.weir.policy.check.Judge;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.host.Codec;
import dev.weir.policy.host.Host;
import dev.weir.policy.host.Machines;
import dev.weir.policy.host.Post;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.CourierMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.SchemaMessage;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.Intake;
import dev.weir.policy.request.InvalidRequest;
import dev.weir.policy.request.Reception;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The whole flow with no Kafka and no network: real machines, stores and checks on a fake clock. */
public final class Rig {
    public static final long START = Instant.parse("2026-03-10T12:00:00Z").toEpochMilli();
    public static final long HOP_MS = 20;

    private static final String PROVIDER = "providers: {p: {base_url: 'http://127.0.0.1:1/v1'}}\n";

    public final List<Sent> calls = new ArrayList<>();
    public final List<Job.ToolUse> uses = new ArrayList<>();
    public final Shelves shelves = new Shelves();
    public final List<Result> results = new ArrayList<>();
    public final List<DeadLetter> deadLetters = new ArrayList<>();
    public final List<TriageCase> cases = new ArrayList<>();
    public final List<Event> events = new ArrayList<>();
    public final List<CircuitStatus> circuits = new ArrayList<>();
    public final Map<String, TriageCase> openCases = new HashMap<>();
    public final List<Event> replays = new ArrayList<>();
    public final List<Turn.Hop> hops = new ArrayList<>();

    private final List<MemoryStore> stores = new ArrayList<>();
    private final List<MemoryStore> hubStores = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private final PriorityQueue<Pending> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Pending::at).thenComparingLong(Pending::order));

    private final SplittableRandom random = new SplittableRandom(1);
    private IntFunction<SchemaMessage.LookedUp> registry;
    private Function<Job.Post, String> receiver;
    private Function<Sent, Says> provider;
    private Function<Job.ToolUse, Does> tools;
    private UnaryOperator<List<Long>> deliveries = delays -> delays;
    private Config config;
    private int publicBytes = Integer.MAX_VALUE;
    private long bytesPerDesk = Long.MAX_VALUE;
    private long now = START;
    private long order;
    private long gateStalledUntil;
    private long commitEveryMs = 1;

    private record Pending(long at, long order, Runnable action) {}

    public Rig(String yaml) {
        this(yaml, 1);
    }

    public Rig(String yaml, int partitions) {
        IntStream.range(0, partitions).forEach(partition -> {
            stores.add(new MemoryStore());
            hubStores.add(new MemoryStore());
        });
        restart(yaml);
    }

    public static Config config(String yaml) {
        try {
            return ConfigLoader.parse(PROVIDER + yaml, Path.of("."), Map.of());
        } catch (ConfigException e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }

    /** Keeps the stores and the messages on their way, and nothing on the heap. */
    public void restart(String yaml) {
        restart(config(yaml));
    }

    public void restart(Config next) {
        config = next;
        hosts.clear();
        for (int partition = 0; partition < stores.size(); partition++) {
            hosts.add(new Host(
                    Machines.of(config, () -> bytesPerDesk),
                    partition,
                    stores.get(partition),
                    hubStores.get(partition),
                    new Wires(),
                    random));
        }
        at(Duration.ZERO, () -> hosts.forEach(host -> host.wakeSome(now)));
    }

    /** The replies in order. The last is repeated. */
    public Rig replying(Says... replies) {
        Deque<Says> script = new ArrayDeque<>(List.of(replies));
        return replying(call -> script.size() > 1 ? script.poll() : script.element());
    }

    public Rig replying(Function<Sent, Says> model) {
        provider = model;
        return this;
    }

    public Rig using(Function<Job.ToolUse, Does> script) {
        tools = script;
        return this;
    }

    /** Lets a test repeat and delay each of the executor's answers. */
    public void disturbing(UnaryOperator<List<Long>> delays) {
        deliveries = delays;
    }

    /** Holds back what is sent between desks and gates in the time to come, and then delivers it all at once. */
    public void stallGate(Duration time) {
        gateStalledUntil = now + time.toMillis();
    }

    /** As on a slow stream thread: hubs are woken, and what they send is seen, only this often. */
    public void commitEvery(Duration time) {
        commitEveryMs = time.toMillis();
    }

    private long commitAfter(long time) {
        return time == Long.MAX_VALUE ? time : Math.ceilDiv(Math.max(time, now), commitEveryMs) * commitEveryMs;
    }

    public void limitDesksTo(long bytes) {
        bytesPerDesk = bytes;
    }

    public void limitPublicRecordsTo(int bytes) {
        publicBytes = bytes;
    }

    /** Takes JSON written with single quotes. */
    public Rig submit(String request) {
        return submit(request.replace('\'', '"').getBytes(UTF_8));
    }

    public Rig submit(byte[] request) {
        return submit(null, request, Map.of());
    }

    public Rig submit(byte[] key, byte[] value, Map<String, String> headers) {
        List<Header> all = headers.entrySet().stream()
                .map(header -> new Header(header.getKey(), header.getValue().getBytes(UTF_8)))
                .toList();
        new Reception(config)
                .receive(new Arrival(new Origin("requests", 0, order, START, key, all), value, null), now)
                .ifPresent(routed -> send(routed.key(), routed.message()));
        return this;
    }

    /** A null answer is that of an executor which died. */
    public Rig registry(IntFunction<SchemaMessage.LookedUp> answers) {
        registry = answers;
        return this;
    }

    /** The answer to each post: its error, the empty string for none, or null if the executor dies. */
    public Rig receiving(Function<Job.Post, String> receiver) {
        this.receiver = receiver;
        return this;
    }

    public void send(String key, Message message) {
        post(partitionOf(key), key, message, HOP_MS);
    }

    /** Submits a request, lets an hour pass, and gives its only result. */
    public Result resultOf(String request) {
        int before = results.size();
        submit(request).advance(Duration.ofHours(1));
        assertThat(results).hasSize(before + 1);
        return results.get(before);
    }

    public Result result() {
        return resultOf("{'request_id': 'a', 'input': 'Pay 12.50 to Example Mill'}");
    }

    public Rig advance(Duration time) {
        long end = now + time.toMillis();
        while (true) {
            long timer = LongStream.concat(
                            stores.stream().mapToLong(MemoryStore::nextTimer),
                            hosts.stream().mapToLong(host -> commitAfter(host.hubsDueAt())))
                    .min()
                    .orElseThrow();
            long next = Math.min(
                    timer, agenda.isEmpty() ? Long.MAX_VALUE : agenda.peek().at());
            if (next > end) {
                now = end;
                return this;
            }
            now = Math.max(now, next);
            if (timer == next) {
                hosts.forEach(host -> host.wakeSome(now));
                if (commitAfter(now) == now) {
                    hosts.forEach(host -> host.wakeHubs(now));
                }
            } else {
                agenda.poll().action().run();
            }
        }
    }

    public void at(Duration fromNow, Runnable action) {
        agenda.add(new Pending(now + fromNow.toMillis(), order++, action));
    }

    public long now() {
        return now;
    }

    /** How many states ({@code 's'}) or rows ({@code 'r'}) the machine with this tag holds. */
    public long stored(char kind, char tag) {
        return Stream.concat(stores.stream(), hubStores.stream())
                .mapToLong(store -> store.count(kind, tag))
                .sum();
    }

    /** Every state that the machine with this tag holds. */
    public <S extends Stored> List<S> states(char tag, Class<S> type) {
        return Stream.concat(stores.stream(), hubStores.stream())
                .flatMap(store -> store.entries.entrySet().stream())
                .filter(entry -> entry.getKey()[0] == 's' && entry.getKey()[1] == tag)
                .map(entry -> Codec.decode(entry.getValue(), type))
                .toList();
    }

    /** Each attempt as "kind model outcome". */
    public static List<String> story(Result result) {
        return result.attempts().stream()
                .map(attempt -> attempt.kind().label() + " " + attempt.model() + " "
                        + attempt.outcome().label())
                .toList();
    }

    private int partitionOf(String key) {
        return Math.floorMod(Hashing.murmur3_32_fixed().hashString(key, UTF_8).asInt(), stores.size());
    }

    private void post(int partition, String key, Message message, long delay) {
        byte[] bytes = Codec.encode(message);
        at(Duration.ofMillis(delay), () -> hosts.get(partition).deliver(key, Codec.decode(bytes, Message.class), now));
    }

    private void execute(int partition, String run, Job job) {
        try {
            if (job instanceof Job.OutputCheck check) {
                Draft checked = judge(check.task(), check.request()).approved(check.draft());
                post(partition, run, new RunMessage.Checked(check.id(), checked), HOP_MS);
            } else if (job instanceof Job.SchemaLookUp lookUp) {
                Optional.ofNullable(registry.apply(lookUp.schemaId()))
                        .ifPresent(answer -> post(partition, run, answer, HOP_MS));
            } else if (job instanceof Job.Post sent) {
                Optional.ofNullable(receiver.apply(sent))
                        .ifPresent(error -> post(
                                partition,
                                run,
                                new CourierMessage.Posted(
                                        sent.id(), error.isEmpty() ? null : error, error.equals("HTTP 400"), 0),
                                HOP_MS));
            } else if (job instanceof Job.Permitted late
                    && Math.min(late.timing().deadline() - 1, late.timing().startBy()) < now) {
                post(partition, run, new RunMessage.Unanswered(late.id(), false), HOP_MS);
            } else if (job instanceof Job.ToolUse use) {
                uses.add(use);
                Does does = tools.apply(use);
                deliveries
                        .apply(List.of(HOP_MS))
                        .forEach(delay -> post(partition, run, does.answer(use.id(), now), does.latencyMs() + delay));
            } else if (job instanceof Job.Recall recall) {
                post(
                        partition,
                        run,
                        shelves.recall(recall, judge(recall.asker().task(), recall.request()), now),
                        HOP_MS);
            } else if (job instanceof Job.Memorise memorise) {
                post(partition, run, shelves.memorise(memorise, now), HOP_MS);
            } else if (job instanceof Job.Vet vet) {
                deliveries
                        .apply(List.of(HOP_MS))
                        .forEach(delay -> post(partition, run, new Intake(config).vet(vet), delay));
            } else {
                call(partition, run, (Job.ModelCall) job);
            }
        } catch (InvalidRequest e) {
            throw new AssertionError(e);
        }
    }

    private void call(int partition, String run, Job.ModelCall job) throws InvalidRequest {
        long timeLeft = Math.min(job.timing().deadline() - now, job.timing().allowedMs());
        Task task = config.task(job.task());
        var sent = new Sent(
                run,
                job,
                Prompts.of(config, task, job.stageIn(task), job.callee(), Content.of(job.request()), job.briefing()),
                now);
        calls.add(sent);
        Says says = provider.apply(sent);
        if (says == null) {
            return;
        }
        long timeout = config.models().get(job.callee()).timeout().toMillis();
        long latency = Math.min(says.latencyMs(), Math.min(timeLeft, timeout));
        Reply reply = latency < says.latencyMs() ? Says.nothing().reply() : says.reply();
        Judge.Finding finding = judge(job.task(), job.request()).judge(job, reply);
        var classified = new Classified(
                job.id(),
                finding.outcome(),
                reply.httpStatus(),
                finding.errors(),
                finding.draft(),
                null,
                reply.usage(),
                now,
                latency,
                reply.waitMs(),
                reply.rateLimits(),
                reply.circumstance(),
                latency < says.latencyMs() && timeLeft < timeout);
        deliveries.apply(List.of(HOP_MS)).forEach(delay -> post(partition, run, classified, latency + delay));
    }

    private Judge judge(String task, byte[] request) {
        return new Judge(config, config.task(task), Content.of(request));
    }

    private final class Wires implements Post {
        @Override
        public void send(Turn.Hop hop, Integer partition, String key, Message message) {
            hops.add(hop);
            int target = partition != null ? partition : partitionOf(key);
            if (message instanceof Job sent) {
                Job job = Codec.decode(Codec.encode(sent), Job.class);
                long early = job instanceof Job.Permitted call ? call.timing().notBefore() - now : 0;
                at(
                        Duration.ofMillis(Math.max(commitAfter(now) - now + HOP_MS, early)),
                        () -> execute(target, key, job));
            } else {
                long held = Math.max(commitAfter(now) + HOP_MS, gateStalledUntil) - now;
                post(target, key, message, hop == Turn.Hop.GATE ? held : HOP_MS);
            }
        }

        @Override
        public boolean publish(Turn.Outlet outlet, byte[] key, List<Header> headers, Object record) {
            byte[] json = Json.bytes(record);
            return json.length <= publicBytes
                    && switch (outlet) {
                        case RESULTS -> results.add(Json.read(json, Result.class));
                        case DLQ -> deadLetters.add(Json.read(json, DeadLetter.class));
                        case TRIAGE -> cases.add(Json.read(json, TriageCase.class));
                        case CIRCUITS -> circuits.add(Json.read(json, CircuitStatus.class));
                        case EVENTS -> events.add((Event) record);
                        case REPLAYS -> replays.add((Event) record);
                        case CASES -> openCases.put(new String(key, UTF_8), (TriageCase) record) == null;
                    };
        }

        @Override
        public void retract(Turn.Outlet outlet, byte[] key) {
            assertThat(openCases.remove(new String(key, UTF_8))).isNotNull();
        }

        @Override
        public int partitions() {
            return stores.size();
        }

        @Override
        public int partitionOf(String key) {
            return Rig.this.partitionOf(key);
        }
    }
}
