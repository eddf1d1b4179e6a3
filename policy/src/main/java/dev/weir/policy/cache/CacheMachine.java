package dev.weir.policy.cache;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.CacheMessage.Kept;
import dev.weir.policy.protocol.CacheMessage.LookUp;
import dev.weir.policy.protocol.RunMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the answer to one question, and lets one request at a time look for it while the others wait. */
public final class CacheMachine implements Machine<Question, CacheMessage> {
    private static final String ANSWER = "answer";
    private static final String FOLLOWERS = "follower/";
    private static final int SHARES_PER_TURN = 50;

    @Override
    public char tag() {
        return 'c';
    }

    @Override
    public Class<Question> stateType() {
        return Question.class;
    }

    @Override
    public Class<CacheMessage> messageType() {
        return CacheMessage.class;
    }

    @Override
    public @Nullable Question receive(@Nullable Question state, CacheMessage message, Turn turn) {
        Question question = requireNonNullElse(state, Question.NEW);
        return unlessIdle(
                switch (message) {
                    case LookUp lookUp -> lookUp(question, lookUp, turn);
                    case CacheMessage.Leave leave -> leave(question, leave, turn);
                });
    }

    @Override
    public long dueAt(Question question) {
        return question.sharing() ? 0 : question.forgetAt();
    }

    @Override
    public @Nullable Question wake(Question question, Turn turn) {
        if (question.sharing()) {
            return share(question, turn);
        }
        turn.rows().delete(ANSWER);
        return unlessIdle(new Question(null, NEVER, question.leader(), question.followers(), false));
    }

    private static Question lookUp(Question question, LookUp lookUp, Turn turn) {
        Long answeredAt = question.answeredAt();
        if (answeredAt != null && (question.sharing() || turn.now() - answeredAt <= lookUp.maxAgeMs())) {
            reply(lookUp, turn.rows().get(ANSWER, Kept.class), turn);
            return question;
        }
        if (lookUp.join() && question.leader() != null) {
            turn.rows().put(FOLLOWERS + lookUp.run(), lookUp);
            return question.ledBy(question.leader(), question.followers() + 1);
        }
        reply(lookUp, null, turn);
        return lookUp.join() ? question.ledBy(lookUp.run(), question.followers()) : question;
    }

    private static Question leave(Question question, CacheMessage.Leave leave, Turn turn) {
        int followers = question.followers();
        if (followers > 0 && turn.rows().find(FOLLOWERS + leave.run(), LookUp.class) != null) {
            turn.rows().delete(FOLLOWERS + leave.run());
            followers--;
        }
        String leader = leave.run().equals(question.leader()) ? null : question.leader();
        if (leave.answer() != null) {
            turn.rows().put(ANSWER, leave.answer());
            return share(new Question(turn.now(), turn.now() + leave.keepMs(), leader, followers, followers > 0), turn);
        }
        if (leader != null || followers == 0 || question.sharing()) {
            return question.ledBy(leader, followers);
        }
        LookUp heir = take(1, turn).getFirst();
        reply(heir, null, turn);
        return question.ledBy(heir.run(), followers - 1);
    }

    private static Question share(Question question, Turn turn) {
        if (!question.sharing()) {
            return question;
        }
        Kept answer = turn.rows().get(ANSWER, Kept.class);
        List<LookUp> served = take(Math.min(SHARES_PER_TURN, question.followers()), turn);
        served.forEach(follower -> reply(follower, answer, turn));
        return question.ledBy(question.leader(), question.followers() - served.size());
    }

    private static List<LookUp> take(int count, Turn turn) {
        List<Rows.Row<LookUp>> rows = turn.rows().scan(FOLLOWERS, "", count, LookUp.class);
        rows.forEach(row -> turn.rows().delete(row.name()));
        return rows.stream().map(Rows.Row::value).toList();
    }

    private static void reply(LookUp lookUp, @Nullable Kept answer, Turn turn) {
        turn.send(Turn.Hop.CACHE, lookUp.run(), new RunMessage.Recalled(lookUp.id(), answer));
    }

    private static @Nullable Question unlessIdle(Question question) {
        return question.answeredAt() == null && question.leader() == null && question.followers() == 0
                ? null
                : question;
    }
}
