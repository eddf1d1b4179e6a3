package dev.weir.policy.memory;

import dev.weir.model.RequestKey;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Memory;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Simplification;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.protocol.UserMessage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One turn of a session's machine. */
final class Scribe {
    private static final String LINE = "line/";
    private static final String TURN = "turn/";
    private static final String USER = "user/";
    private static final String SUMMARY = "summary";
    private static final int LONGEST_SUMMARY = 8_000;
    /** While summaries fail, turns gather up to this many. */
    private static final int MOST_TURNS = 500;
    /** Expiry is rounded up to this, since every change of it sets a timer. */
    private static final long EXPIRY_STEP_MS = Duration.ofMinutes(1).toMillis();
    /** Outlasts most reviews, whose requests may end after the forgetting. */
    static final long REMEMBER_FORGETTING_MS = Duration.ofDays(30).toMillis();

    private final Config config;
    private final Turn turn;
    private final Rows rows;
    private Session.Span line;
    private Session.Span turns;
    private int users;
    private Session.@Nullable Summarising summarising;
    private long forgottenAt;
    private long expiresAt;

    Scribe(Config config, Session session, Turn turn) {
        this.config = config;
        this.turn = turn;
        this.rows = turn.rows();
        this.line = session.line();
        this.turns = session.turns();
        this.users = session.users();
        this.summarising = session.summarising();
        this.forgottenAt = session.forgottenAt();
        this.expiresAt = session.expiresAt();
    }

    Session take(SessionMessage message) {
        return switch (message) {
            case SessionMessage.Join join -> join(join);
            case SessionMessage.Depart departure -> leave(departure);
            case SessionMessage.Answered answered -> answered(answered);
            case SessionMessage.Summarised summary -> summarised(summary);
            case SessionMessage.Forget forget -> forget(forget);
        };
    }

    private Session join(SessionMessage.Join join) {
        Terms terms = join.submit().terms();
        var waiter = new Session.Waiter(join.run(), join.task());
        long number = line.end();
        line = line.longer();
        rows.put(LINE + number, waiter);
        turn.route(join.run(), join.submit().at(new SessionMessage.Place(turn.key(), number)));
        link(terms.tenantId(), terms.userId());
        Memory memory = memory(waiter.task());
        keepFor(memory == null ? 0 : memory.ttl().toMillis());
        if (line.size() == 1) {
            admit(waiter);
        }
        return done();
    }

    private Session leave(SessionMessage.Depart departure) {
        rows.delete(LINE + departure.number());
        if (departure.number() == line.first()) {
            Session.Waiter next = null;
            while (next == null && line.size() > 0) {
                line = line.from(line.first() + 1);
                next = rows.find(LINE + line.first(), Session.Waiter.class);
            }
            if (next != null) {
                admit(next);
            }
        }
        return done();
    }

    private Session answered(SessionMessage.Answered answered) {
        Chores.Cause cause = answered.cause();
        Memory memory = memory(cause.task());
        // A case may outlast its session, which its user could then not have had forgotten.
        if (memory == null
                || cause.at() <= forgottenAt
                || (line.size() == 0 && cause.at() + memory.ttl().toMillis() <= turn.now())) {
            return done();
        }
        rows.put(TURN + turns.end(), answered.turn());
        turns = turns.longer();
        dropTurnsBefore(turns.end() - MOST_TURNS);
        link(cause.tenantId(), cause.userId());
        keepFor(memory.ttl().toMillis());
        if (summarising == null && turns.size() >= memory.turns() + memory.summaryEvery()) {
            summarise(cause, memory.summaryEvery());
        }
        return done();
    }

    private Session summarised(SessionMessage.Summarised summary) {
        if (summarising != null && summarising.chore().equals(summary.chore())) {
            if (summary.text() != null) {
                rows.put(SUMMARY, new Session.Summary(Simplification.atMost(summary.text(), LONGEST_SUMMARY)));
                dropTurnsBefore(summarising.upTo());
            }
            summarising = null;
        }
        return done();
    }

    private Session forget(SessionMessage.Forget forget) {
        erase();
        forgottenAt = turn.now();
        keepFor(REMEMBER_FORGETTING_MS);
        if (forget.commandId() != null) {
            Events.applied(turn, forget.commandId());
        }
        return done();
    }

    void erase() {
        dropTurnsBefore(turns.end());
        rows.delete(SUMMARY);
        summarising = null;
        for (Rows.Row<UserMessage.Link> row : users == 0
                ? List.<Rows.Row<UserMessage.Link>>of()
                : rows.scan(USER, "", users, UserMessage.Link.class)) {
            rows.delete(row.name());
            turn.route(row.name().substring(USER.length()), new UserMessage.Link(turn.key(), false));
        }
        users = 0;
    }

    private void admit(Session.Waiter waiter) {
        Memory memory = memory(waiter.task());
        Deque<PastTurn> latest = new ArrayDeque<>();
        long first = Math.max(turns.first(), turns.end() - (memory == null ? 0 : memory.turns()));
        long room = config.limits().memoryBytes();
        for (long number = turns.end() - 1; number >= first; number--) {
            PastTurn past = rows.get(TURN + number, PastTurn.class);
            room -= past.bytes();
            if (room >= 0) {
                latest.addFirst(past);
            }
        }
        turn.route(
                waiter.run(),
                new RunMessage.Admitted(
                        new SessionMessage.Place(turn.key(), line.first()),
                        new Recollection(summary(), List.copyOf(latest), List.of())));
    }

    /** Each summary takes in the one before, so a prompt holds one however long the session is. */
    private void summarise(Chores.Cause cause, int count) {
        // A character takes at most six bytes in JSON, and a turn has two texts.
        int chars = Math.min(PastTurn.LONGEST / 4, config.limits().maxBytes() / (12 * count));
        Map<String, Object> input = new LinkedHashMap<>();
        Optional.ofNullable(summary()).ifPresent(text -> input.put("summary", text));
        input.put(
                "turns",
                LongStream.range(turns.first(), turns.first() + count)
                        .mapToObj(number ->
                                rows.get(TURN + number, PastTurn.class).clipped(chars))
                        .toList());
        summarising = new Session.Summarising(Chores.start(Chore.SUMMARY, cause, input, turn), turns.first() + count);
    }

    private void link(@Nullable String tenant, @Nullable String user) {
        String key = user == null ? null : RequestKey.of(tenant, user);
        if (key != null && rows.find(USER + key, UserMessage.Link.class) == null) {
            var link = new UserMessage.Link(turn.key(), true);
            rows.put(USER + key, link);
            turn.route(key, link);
            users++;
        }
    }

    private void dropTurnsBefore(long number) {
        for (; turns.first() < number; turns = turns.from(turns.first() + 1)) {
            rows.delete(TURN + turns.first());
        }
    }

    private void keepFor(long millis) {
        expiresAt = Math.max(expiresAt, ((turn.now() + millis) / EXPIRY_STEP_MS + 1) * EXPIRY_STEP_MS);
    }

    private @Nullable String summary() {
        Session.Summary summary = rows.find(SUMMARY, Session.Summary.class);
        return summary == null ? null : summary.text();
    }

    private @Nullable Memory memory(String task) {
        Task found = config.task(task);
        return found == null ? null : found.memory();
    }

    private Session done() {
        return new Session(line, turns, users, summarising, forgottenAt, expiresAt);
    }
}
