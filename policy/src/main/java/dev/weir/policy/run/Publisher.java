package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.DeadLetter;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Notify;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.machine.Turn.Outlet;
import dev.weir.policy.notify.SlackMessage;
import dev.weir.policy.protocol.CaseNotice;
import dev.weir.policy.protocol.CourierMessage;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes an execution's public records, and tells whoever asked to hear of them. A record that is too large for its topic
 * would stop the partition for good, so each has a smaller form to fall back on.
 */
record Publisher(Config config, Turn turn, Execution execution) {
    /** Returns false if the result is too large. */
    boolean answered(Result result) {
        boolean fits = turn.publish(Outlet.RESULTS, key(), execution.origin().headers(), result);
        Task task = config.task(result.taskType());
        if (fits && task != null && task.onResult() != null) {
            String id = result.isFinal() ? result.executionId() : requireNonNull(result.caseId());
            turn.tell(Config.webhookOf(task.name()), new CourierMessage.Send(id, Json.bytes(result)));
        }
        return fits;
    }

    /** Gives the form that it published. */
    Result announced(List<Result> forms) {
        return firstThatFits(forms, this::answered);
    }

    void opened(List<TriageCase> forms) {
        TriageCase published = firstThatFits(
                forms,
                form -> turn.publish(Outlet.TRIAGE, key(), execution.origin().headers(), form));
        Result pending = published.result();

        String caseId = requireNonNull(pending.caseId());
        List<Header> run = List.of(new Header(Headers.RUN, turn.key().getBytes(UTF_8)));
        firstThatFits(forms, form -> turn.publish(Outlet.CASES, caseId.getBytes(UTF_8), run, form));
        if (config.notices().isOn()) {
            turn.route(
                    CaseNotice.KEY,
                    new CaseNotice(
                            caseId,
                            pending.requestId(),
                            pending.tenantId(),
                            pending.taskType(),
                            requireNonNull(pending.failureReason()),
                            published.proposedCall() == null
                                    ? null
                                    : published.proposedCall().tool(),
                            forButtons(published)));
        }
    }

    /** Arguments go to Slack only where it can approve them, and only whole. */
    private @Nullable String forButtons(TriageCase opened) {
        JsonText arguments =
                opened.proposedCall() == null ? null : opened.proposedCall().arguments();
        return config.notices().hasButtons()
                        && opened.result().failureReason() == FailureReason.APPROVAL_REQUIRED
                        && arguments != null
                        && arguments.text().length() <= CaseNotice.LONGEST_ARGUMENTS
                ? arguments.text()
                : null;
    }

    /** Slack shows nothing of the answer to a click, so the channel is told. */
    void decided(String caseId, RunMessage.Command command) {
        if (config.notices().hasButtons() && command.by().endsWith(SlackMessage.IN_SLACK)) {
            turn.tell(
                    Notify.SLACK,
                    new CourierMessage.Send(caseId + "/decided", Json.bytes(SlackMessage.decided(caseId, command))));
        }
    }

    void closed(String caseId) {
        turn.retract(Outlet.CASES, caseId.getBytes(UTF_8));
    }

    /** The steps are the last to be left out, since an entry without them cannot be replayed. */
    void deadLettered(List<Result> forms, Payload payload, Transcript transcript) {
        Result bare = forms.getLast();
        JsonText steps = transcript.steps().isEmpty() ? null : transcript.json();
        Origin origin = execution.origin();
        Set<String> named = payload.headers().stream().map(Header::name).collect(Collectors.toSet());
        List<Header> headers = Stream.concat(
                        payload.headers().stream(),
                        origin.headers().stream().filter(trace -> !named.contains(trace.name())))
                .toList();
        firstThatFits(
                List.of(
                        new DeadLetter(forms.getFirst(), original(payload.asItCame(), headers), steps),
                        new DeadLetter(bare, original(payload.asItCame(), headers), steps),
                        new DeadLetter(bare, original(null, headers), steps),
                        new DeadLetter(
                                bare, original(null, origin.with(null, headers).weirsOwnHeaders()), null)),
                form -> turn.publish(Outlet.DLQ, key(), origin.headers(), form));
    }

    private DeadLetter.Original original(byte @Nullable [] value, List<Header> headers) {
        Origin origin = execution.origin();
        return new DeadLetter.Original(
                origin.topic(),
                origin.partition(),
                origin.offset(),
                origin.timestamp(),
                origin.key(),
                value,
                headers.stream()
                        .map(header -> new DeadLetter.Header(header.name(), header.value()))
                        .toList());
    }

    private <T> T firstThatFits(List<T> forms, Predicate<T> published) {
        for (T form : forms) {
            if (published.test(form)) {
                return form;
            }
        }
        throw new IllegalStateException("The smallest record of " + execution.id() + " is too large for its topic.");
    }

    private byte[] key() {
        byte[] key = execution.origin().key();
        return key != null ? key : execution.terms().requestId().getBytes(UTF_8);
    }
}
