package dev.weir.policy.watch;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.protocol.WatchMessage.Claim;
import dev.weir.policy.protocol.WatchMessage.Heartbeat;
import dev.weir.policy.protocol.WatchMessage.Tick;
import dev.weir.policy.watch.Watch.Watched;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Declares an executor's calls lost when its heartbeats stop.
 *
 * <p>It counts time in ticks that it sends itself through the log that carries the heartbeats. Lag, downtime and clock
 * skew delay both alike, so none of them looks like a death.
 */
public final class Watchdog implements Machine<Watch, WatchMessage> {
    @Override
    public boolean isHub() {
        return true;
    }

    @Override
    public char tag() {
        return 'w';
    }

    @Override
    public Class<Watch> stateType() {
        return Watch.class;
    }

    @Override
    public Class<WatchMessage> messageType() {
        return WatchMessage.class;
    }

    @Override
    public Watch receive(@Nullable Watch state, WatchMessage message, Turn turn) {
        Watch watch = state != null ? state : new Watch(Map.of(), 0);
        return switch (message) {
            case Claim claim -> {
                turn.rows().put(row(claim.executor(), claim.number()), claim);
                yield watch.with(claim.executor(), new Watched(watch.openClaims(claim.executor()) + 1, 0));
            }
            case Heartbeat heartbeat -> {
                int open = watch.openClaims(heartbeat.executor());
                for (long number : heartbeat.settled()) {
                    String row = row(heartbeat.executor(), number);
                    // The row is gone if the executor was given up for dead and then woke.
                    if (turn.rows().find(row, Claim.class) != null) {
                        turn.rows().delete(row);
                        open--;
                    }
                }
                yield watch.with(heartbeat.executor(), new Watched(open, 0));
            }
            case Tick tick -> {
                Map<String, Watched> older = new TreeMap<>(watch.executors());
                older.replaceAll((executor, watched) -> new Watched(watched.openClaims(), watched.silentTicks() + 1));
                yield new Watch(older, Math.min(tick.sentAt(), turn.now()) + WatchMessage.HEARTBEAT_MS);
            }
        };
    }

    @Override
    public long dueAt(Watch watch) {
        if (watch.executors().isEmpty()) {
            return NEVER;
        }
        return watch.firstDead().isPresent() ? 0 : watch.tickAt();
    }

    @Override
    public Watch wake(Watch watch, Turn turn) {
        Optional<String> dead = watch.firstDead();
        if (dead.isPresent()) {
            return buryOneClaim(watch, dead.get(), turn);
        }
        turn.send(Turn.Hop.CLASSIFIED, turn.partition(), WatchMessage.KEY, new Tick(turn.now()));
        return new Watch(watch.executors(), NEVER);
    }

    /** One claim a turn keeps turns short. A job that was answered before the death is stale and moves nothing. */
    private static Watch buryOneClaim(Watch watch, String executor, Turn turn) {
        Rows.Row<Claim> row =
                turn.rows().scan(executor + '/', "", 1, Claim.class).getFirst();
        row.value().jobs().forEach(job -> turn.tell(job.run(), new RunMessage.Unanswered(job.id(), true)));
        turn.rows().delete(row.name());
        return watch.with(executor, new Watched(watch.openClaims(executor) - 1, WatchMessage.PATIENCE));
    }

    private static String row(String executor, long claim) {
        return executor + '/' + Rows.ordered(claim);
    }
}
