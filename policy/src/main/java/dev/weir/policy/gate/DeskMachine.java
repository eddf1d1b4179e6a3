package dev.weir.policy.gate;

import dev.weir.model.Outcome;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.DeskMessage.Release;
import dev.weir.policy.protocol.DeskMessage.Ticket;
import dev.weir.policy.protocol.DeskMessage.Withdraw;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.RunMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Grants every ticket at once, except while the model's quota is used up. */
public final class DeskMachine implements Machine<Desk, DeskMessage> {
    private static final long QUOTA_PAUSE_MS = 30_000;
    private static final int GRANTS_PER_TURN = 200;

    @Override
    public char tag() {
        return 'd';
    }

    @Override
    public Class<Desk> stateType() {
        return Desk.class;
    }

    @Override
    public Class<DeskMessage> messageType() {
        return DeskMessage.class;
    }

    @Override
    public @Nullable Desk receive(@Nullable Desk desk, DeskMessage message, Turn turn) {
        long shutUntil = message.accept(new DeskMessage.Handler<Long>() {
            private final long current = desk == null ? 0 : desk.shutUntil();

            @Override
            public Long acquire(Ticket ticket) {
                if (turn.now() >= current) {
                    grant(ticket, turn);
                } else if (ticket.patient()) {
                    turn.rows().put(ticket.run(), ticket);
                } else {
                    turn.tell(ticket.run(), new RunMessage.Refused(ticket.id(), turn.key(), Outcome.QUOTA));
                }
                return current;
            }

            @Override
            public Long withdraw(Withdraw withdraw) {
                turn.rows().delete(withdraw.run());
                return current;
            }

            @Override
            public Long release(Release release) {
                return release.outcome() == Outcome.QUOTA
                        ? Math.max(current, turn.now() + Math.max(release.waitMs(), QUOTA_PAUSE_MS))
                        : current;
            }
        });
        return shutUntil == 0 ? null : new Desk(shutUntil);
    }

    @Override
    public long dueAt(Desk desk) {
        return desk.shutUntil();
    }

    @Override
    public @Nullable Desk wake(Desk desk, Turn turn) {
        List<Rows.Row<Ticket>> waiting = turn.rows().scan("", "", GRANTS_PER_TURN, Ticket.class);
        for (Rows.Row<Ticket> row : waiting) {
            turn.rows().delete(row.name());
            grant(row.value(), turn);
        }
        return waiting.size() < GRANTS_PER_TURN ? null : desk;
    }

    private static void grant(Ticket ticket, Turn turn) {
        turn.tell(ticket.run(), new RunMessage.Granted(ticket.id(), new Permit(turn.key(), 0, NEVER)));
    }
}
