package dev.weir.policy.gate;

import dev.weir.model.Outcome;
import dev.weir.policy.gate.Line.Queued;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.DeskMessage.Lease;
import dev.weir.policy.protocol.DeskMessage.Outlook;
import dev.weir.policy.protocol.DeskMessage.Release;
import dev.weir.policy.protocol.DeskMessage.Ticket;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.GateMessage.Waiting;
import dev.weir.policy.protocol.News;
import dev.weir.policy.protocol.News.Cohort;
import dev.weir.policy.protocol.News.Permits;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Symptom;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One turn at a desk. It takes the desk apart, works on the parts, and gives back a new desk. */
final class Clerk {
    private static final long REPORT_EVERY_MS = 40;
    private static final int SWEEP_PER_TURN = 200;
    /** Finding the head of the line costs as much as serving several tickets, so permits that are kept gather first. */
    private static final int SERVED_TOGETHER = 64;

    /** A shorter pause is not worth a walk through the whole queue. */
    private static final long PAUSE_WORTH_A_SWEEP_MS = 5_000;

    private static final long LOOK_FOR_ROOM_MS = 100;

    private final Desk before;
    private final Turn turn;
    private final Rows rows;
    private final Chains chains;
    private final long maxBytesOut;

    private Outlook outlook;
    private long bytesOut;
    private Window window;
    private int spare;
    private int running;
    private @Nullable Integer quotaEpoch;
    private Line line;
    private @Nullable String sweepFrom;
    private News news;
    private long reportedAt;
    private long reportAt;

    /** The line as the gate has heard of it, or will by {@link #reportAt}. */
    private Waiting accounted;

    Clerk(Desk desk, Turn turn, Chains chains, long maxBytesOut) {
        this.chains = chains;
        this.maxBytesOut = maxBytesOut;
        this.bytesOut = desk.bytesOut();
        this.window = desk.window();
        this.before = desk;
        this.turn = turn;
        this.rows = turn.rows();
        this.outlook = desk.outlook();
        this.spare = desk.spare();
        this.running = desk.running();
        this.quotaEpoch = desk.quotaEpoch();
        this.line = desk.line();
        this.sweepFrom = desk.sweepFrom();
        this.news = desk.news();
        this.reportedAt = desk.reportedAt();
        this.reportAt = desk.reportAt();
        this.accounted = desk.line().waiting();
    }

    Desk take(DeskMessage message) {
        return switch (message) {
            case Ticket ticket -> acquire(ticket);
            case DeskMessage.Withdraw withdraw -> withdraw(withdraw);
            case Release release -> release(release);
            case Lease lease -> leased(lease);
        };
    }

    private Desk acquire(Ticket ticket) {
        news = news.withArrival();
        Optional<Outcome> refusal = refusal(ticket, line.ahead(ticket, rows));
        if (refusal.isPresent()) {
            refuse(ticket, refusal.get());
        } else if (spare > 0 && line.isEmpty() && hasRoom()) {
            grantSpare(ticket);
        } else {
            Queued queued = line.place(ticket, rows);
            line = line.add(queued, rows);
            turn.tell(ticket.run(), new RunMessage.InLine(ticket.id(), turn.key(), queued.place()));
        }
        return done(before.line().isEmpty() && !line.isEmpty());
    }

    private Desk withdraw(DeskMessage.Withdraw withdraw) {
        line.find(withdraw.place(), rows).ifPresent(queued -> line = line.remove(queued, rows));
        return done(false);
    }

    private Desk release(Release release) {
        Permit permit = release.permit();
        bytesOut -= permit.bytes();
        running--;
        Symptom symptom = release.symptom();
        window = window.after(release, running, turn.now());

        news = news.with(release, turn.now());

        if (symptom == Symptom.QUOTA && permit.epoch() == outlook.epoch()) {
            quotaEpoch = permit.epoch();
            returnSpare();
        }
        if (symptom == Symptom.ALIVE && !release.complains() && mayKeepAPermit()) {
            spare++;
            news = news.with(Permits.KEPT);
        }
        return done(before.news().signals().isEmpty() && !news.signals().isEmpty());
    }

    private Desk leased(Lease lease) {
        boolean newlyPaused =
                lease.outlook().pausedUntil() > Math.max(outlook.pausedUntil(), turn.now() + PAUSE_WORTH_A_SWEEP_MS);
        boolean lowerLimit = lease.outlook().tokenLimit() < outlook.tokenLimit();
        outlook = lease.outlook();
        if (lowerLimit) {
            beginSweep();
        }
        spare += lease.spare();
        if (lease.recall() || metQuota() || turn.now() < Math.max(outlook.shutUntil(), outlook.pausedUntil())) {
            returnSpare();
        }
        List<Long> slots = timely(lease.slots());
        int taken = serve(slots, lease.probe(), lease.tokensPerSlot());
        int unused = lease.slots().size() - taken;

        // The time of a stale slot has passed, and making up for it would overfill a later window.
        int refunded = slots.size() - taken;
        news = news.with(new Permits(0, unused, 0, 0, 0, -refunded * lease.tokensPerSlot()));
        if (lease.probe() && unused > 0) {
            news = news.with(new News.Signal(Symptom.UNUSED, true, outlook.epoch(), turn.now(), 0, 0));
        }
        if (newlyPaused || turn.now() < outlook.shutUntil()) {
            beginSweep();
        }
        return done(false);
    }

    Desk woken() {
        sweep();
        if (turn.now() >= reportAt) {
            report();
        }
        return done(false);
    }

    Desk restarted() {
        if (before.chains() != chains.digest() || sweepFrom != null) {
            beginSweep();
        }
        return done(false);
    }

    /** Grants the slots and then the spares to the first in line, and tells how many slots that took. */
    private int serve(List<Long> slots, boolean probe, long tokensPerSlot) {
        List<Queued> served = metQuota() || !hasRoom()
                ? List.of()
                : thoseThatFit(line.first(Math.min(room(), slots.size() + spare), rows));
        for (int index = 0; index < served.size(); index++) {
            Ticket ticket = served.get(index).ticket();
            line = line.serve(served.get(index), rows);
            if (index < slots.size()) {
                long charged = grant(ticket, slots.get(index), probe);
                news = news.with(new Permits(1, 0, 0, 0, 0, charged - tokensPerSlot));
            } else {
                grantSpare(ticket);
            }
        }
        return Math.min(slots.size(), served.size());
    }

    private boolean mayKeepAPermit() {
        return running + spare < outlook.share() && spare < line.waiting().tickets() && spare < room() && !metQuota();
    }

    private boolean hasRoom() {
        return bytesOut < maxBytesOut && room() > 0;
    }

    private int room() {
        return window.at(turn.now()) - running;
    }

    /** The last may cross the line, so that a request of any size gets its turn. */
    private List<Queued> thoseThatFit(List<Queued> first) {
        int count = 0;
        for (long bytes = bytesOut; count < first.size() && bytes < maxBytesOut; count++) {
            bytes += first.get(count).ticket().bytes();
        }
        return first.subList(0, count);
    }

    /** Slots that come late would all start at once. One a report is used even so, so that clock skew stops nothing. */
    private List<Long> timely(List<Long> slots) {
        List<Long> timely = slots.stream()
                .filter(at -> at + outlook.graceMs() / 2 > turn.now())
                .toList();
        return timely.isEmpty() && !slots.isEmpty() && news.permits().slotsTaken() == 0 ? List.of(turn.now()) : timely;
    }

    /** Why a ticket should look elsewhere, with {@code ahead} tickets of its own lane before it. */
    private Optional<Outcome> refusal(Ticket ticket, int ahead) {
        if (ticket.patient()) {
            return Optional.empty();
        }
        if (ticket.inputTokens() > outlook.tokenLimit()) {
            return Optional.of(Outcome.CONTEXT_OVERFLOW);
        }
        if (metQuota() || turn.now() < outlook.shutUntil()) {
            return Optional.of(metQuota() ? Outcome.QUOTA : outlook.cause());
        }
        double startsAt = Math.max(turn.now(), outlook.pausedUntil()) + ahead * outlook.msPerTicket();
        return startsAt >= ticket.deadline() ? Optional.of(Outcome.RATE_LIMIT) : Optional.empty();
    }

    private void beginSweep() {
        sweepFrom = Rows.ordered(line.head());
        sweep();
    }

    private void sweep() {
        if (sweepFrom == null || (line.refusable() == 0 && before.chains() == chains.digest())) {
            sweepFrom = null;
            return;
        }
        List<Queued> some = line.from(sweepFrom, SWEEP_PER_TURN, rows);
        sweepFrom = some.size() < SWEEP_PER_TURN
                ? null
                : some.get(SWEEP_PER_TURN - 1).place() + '\0';
        for (Queued queued : some) {
            Ticket ticket = queued.ticket();
            Optional<Outcome> refusal = refusal(ticket, 0);
            if (!chains.each().contains(ticket.chains())) {
                // Its request withdraws it, and chooses again.
                turn.tell(ticket.run(), new RunMessage.Outdated(ticket.id()));
            } else if (refusal.isPresent()) {
                line = line.remove(queued, rows);
                refuse(ticket, refusal.get());
            }
        }
    }

    private void grantSpare(Ticket ticket) {
        spare--;
        long charged = grant(ticket, turn.now(), false);
        news = news.with(new Permits(0, 0, 1, 0, 0, charged));
    }

    /** Gives the tokens that the call is expected to take. */
    private long grant(Ticket ticket, long at, boolean probe) {
        long charged = Math.round(ticket.tokens() * outlook.tokensPerEstimate());
        // The grace doubles with each miss, so that lag or clock skew delays a call and cannot bar it for good.
        long startBy = at + (outlook.graceMs() << Math.min(ticket.misses(), 16));
        var permit =
                new Permit(turn.key(), at, startBy, outlook.epoch(), probe, ticket.tokens(), charged, ticket.bytes());
        bytesOut += ticket.bytes();
        running++;
        turn.tell(ticket.run(), new RunMessage.Granted(ticket.id(), permit));
        news = news.with(new Cohort(Cohort.of(at), 1, 0, 0));
        return charged;
    }

    private void refuse(Ticket ticket, Outcome cause) {
        turn.tell(ticket.run(), new RunMessage.Refused(ticket.id(), turn.key(), cause));
    }

    private void returnSpare() {
        news = news.with(new Permits(0, 0, 0, spare, 0, 0));
        spare = 0;
    }

    private boolean metQuota() {
        return quotaEpoch != null && quotaEpoch == outlook.epoch();
    }

    /** Sets a time to report any news. That is the end of this transaction if the news is {@code urgent} or the last report old. */
    private Desk done(boolean urgent) {
        if (spare >= SERVED_TOGETHER) {
            serveKept();
        }
        if (!news.equals(News.NONE) || !line.waiting().equals(accounted)) {
            reportAt = Math.min(reportAt, urgent ? turn.now() : Math.min(reportedAt, turn.now()) + REPORT_EVERY_MS);
        }
        if (room() <= 0 && !line.isEmpty()) {
            reportAt = Math.min(reportAt, turn.now() + LOOK_FOR_ROOM_MS);
        }
        return new Desk(
                outlook,
                spare,
                running,
                bytesOut,
                window,
                sweepFrom == null ? chains.digest() : before.chains(),
                quotaEpoch,
                line,
                sweepFrom,
                news,
                reportedAt,
                reportAt);
    }

    private void serveKept() {
        if (outlook.share() > 0) {
            serve(List.of(), false, 0);
        }
    }

    private void report() {
        serveKept();
        // A desk with no room asks for no slots, which other desks can use.
        turn.send(
                Turn.Hop.GATE,
                turn.key(),
                new GateMessage.Report(turn.partition(), hasRoom() ? line.waiting() : Waiting.NOBODY, news));
        news = News.NONE;
        accounted = line.waiting();
        reportedAt = turn.now();
        reportAt = Machine.NEVER;
    }
}
