package dev.weir.policy.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.hash.Hashing;
import dev.weir.model.Json;
import dev.weir.model.Labelled;
import dev.weir.policy.config.Notify;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.notify.SlackMessage;
import dev.weir.policy.protocol.CourierMessage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The start or the end of an incident, as a webhook gets it.
 *
 * @param subject the model, tool, tenant or task
 * @param since when the incident began, which with the alert and the subject names it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Alert(
        String type,
        String alert,
        State state,
        String subject,
        Instant since,
        Instant at,
        String message,
        @Nullable Figures figures) {
    enum State implements Labelled {
        FIRING,
        RESOLVED
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Figures(double value, double threshold, @Nullable Double baseline) {}

    static Alert firing(String name, String subject, String message, @Nullable Figures figures, Turn turn) {
        Instant now = Instant.ofEpochMilli(turn.now());
        return new Alert("alert", name, State.FIRING, subject, now, now, message, figures);
    }

    static Alert resolved(String name, String subject, long since, String message, Turn turn) {
        return new Alert(
                "alert",
                name,
                State.RESOLVED,
                subject,
                Instant.ofEpochMilli(since),
                Instant.ofEpochMilli(turn.now()),
                message,
                null);
    }

    void send(Notify notify, Turn turn) {
        // The id goes in a header, where a tenant's name could not.
        String id = String.join(
                "-",
                alert,
                Hashing.murmur3_128().hashString(subject, UTF_8).toString(),
                Long.toString(since.toEpochMilli()),
                state.label());
        if (notify.slack() != null) {
            String headline = "Weir: the " + alert + " alert is " + state.label() + ".";
            turn.tell(Notify.SLACK, new CourierMessage.Send(id, Json.bytes(SlackMessage.alert(headline, message))));
        }
        if (notify.webhook() != null) {
            turn.tell(Notify.WEBHOOK, new CourierMessage.Send(id, Json.bytes(this)));
        }
    }
}
