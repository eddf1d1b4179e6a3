package dev.weir.policy.notify;

import dev.weir.model.Json;
import dev.weir.policy.config.Notify;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CaseNotice;
import dev.weir.policy.protocol.CourierMessage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells of a case at once, and of all that follow it within a quiet time in one message. The fleet has one. */
public final class DigestMachine implements Machine<Digest, CaseNotice> {
    private final Notify notify;

    public DigestMachine(Notify notify) {
        this.notify = notify;
    }

    @Override
    public char tag() {
        return 'n';
    }

    @Override
    public Class<Digest> stateType() {
        return Digest.class;
    }

    @Override
    public Class<CaseNotice> messageType() {
        return CaseNotice.class;
    }

    @Override
    public Digest receive(@Nullable Digest digest, CaseNotice notice, Turn turn) {
        return digest == null ? announce(Digest.empty(0).with(notice), turn) : digest.with(notice);
    }

    @Override
    public long dueAt(Digest digest) {
        return digest.quietUntil();
    }

    @Override
    public @Nullable Digest wake(Digest digest, Turn turn) {
        return digest.first().isEmpty() ? null : announce(digest, turn);
    }

    private Digest announce(Digest digest, Turn turn) {
        String id = digest.first().getFirst().caseId();
        if (notify.slack() != null) {
            turn.tell(Notify.SLACK, new CourierMessage.Send(id, Json.bytes(SlackMessage.of(digest))));
        }
        if (notify.webhook() != null) {
            turn.tell(
                    Notify.WEBHOOK,
                    new CourierMessage.Send(
                            id,
                            Json.bytes(new Announcement("triage", digest.total(), digest.counts(), digest.first()))));
        }
        return Digest.empty(turn.now() + notify.every().toMillis());
    }

    private record Announcement(String type, int count, Map<String, Integer> byCause, List<CaseNotice> cases) {}
}
