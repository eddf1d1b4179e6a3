package dev.weir.policy.gate;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.DeskMessage.Outlook;
import dev.weir.policy.protocol.News;
import org.jspecify.annotations.Nullable;

/**
 * A model's admission on one partition.
 *
 * @param spare permits that the gate has leased ahead
 * @param bytesOut the size of the requests that hold its permits
 * @param chains a digest of the configured chains against which its tickets were last swept
 * @param quotaEpoch an epoch in which a call from here met the quota; it shuts the desk before the gate can
 * @param sweepFrom where the search goes on for waiting tickets that must now be refused or are outdated
 * @param reportAt when to tell the gate the news
 */
public record Desk(
        Outlook outlook,
        int spare,
        int running,
        long bytesOut,
        Window window,
        int chains,
        @Nullable Integer quotaEpoch,
        Line line,
        @Nullable String sweepFrom,
        News news,
        long reportedAt,
        long reportAt)
        implements Stored {

    static final Desk NEW =
            new Desk(Outlook.UNKNOWN, 0, 0, 0, Window.OPEN, 0, null, Line.EMPTY, null, News.NONE, 0, Machine.NEVER);

    public boolean isShut(long now) {
        return now < outlook.shutUntil();
    }
}
