package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.weir.app.ops.Decision;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Refused;
import dev.weir.ledger.Cases;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.policy.notify.SlackMessage;
import dev.weir.policy.protocol.RunMessage;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Takes the clicks on Approve and Reject. Slack's signature stands in for a token, and a case takes one decision, so a click cannot be used twice. */
record SlackApi(String signingSecret, Operations operations, Clock clock) {
    private static final Duration OLDEST = Duration.ofMinutes(5);
    /** Slack shows an error after three seconds. The decision is stored by then, whether or not it is applied. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    void addTo(Routes routes) {
        routes.postFromAnyone("/v1/slack/actions", this::clicked);
    }

    private CompletableFuture<Answer> clicked(Exchange exchange) {
        verify(exchange);
        JsonNode click = payload(exchange.body());
        JsonNode action = click.path("actions").path(0);
        String id = action.path("action_id").asText();
        if (!id.equals(SlackMessage.APPROVE) && !id.equals(SlackMessage.REJECT)) {
            throw ApiError.invalid("The payload holds no button of Weir's.");
        }
        String by = (click.at("/user/username").asText() + " "
                                + click.at("/user/id").asText())
                        .strip()
                + SlackMessage.IN_SLACK;
        Decision decision = id.equals(SlackMessage.APPROVE)
                ? new Decision(RunMessage.Action.APPROVE, by, null)
                : new Decision(RunMessage.Action.REJECT, by, "No reason was given.");
        Cases.Case subject = operations.caseOf(action.path("value").asText(), null);
        if (subject.isOpen() && subject.record().result().failureReason() != FailureReason.APPROVAL_REQUIRED) {
            throw ApiError.invalid("Only tool calls are approved in Slack.");
        }
        try {
            return Answer.ok(Map.of(
                    "status", operations.decide(subject, decision, PATIENCE).isPresent() ? "applied" : "stored"));
        } catch (Refused e) {
            if (e.kind() != Refused.Kind.CONFLICT) {
                throw e;
            }
            // Slack shows any other status as a fault of the app. The channel has been told who came first.
            return Answer.ok(Map.of("status", "already_decided"));
        }
    }

    private void verify(Exchange exchange) {
        String sentAt = requireNonNullElse(exchange.headers().get("x-slack-request-timestamp"), "");
        Long seconds = Longs.tryParse(sentAt);
        String expected = "v0="
                + Hashing.hmacSha256(signingSecret.getBytes(UTF_8))
                        .newHasher()
                        .putString("v0:" + sentAt + ":", UTF_8)
                        .putBytes(exchange.body())
                        .hash();
        String given = requireNonNullElse(exchange.headers().get("x-slack-signature"), "");
        if (seconds == null
                || !MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8))
                || Math.abs(clock.instant().getEpochSecond() - seconds) > OLDEST.toSeconds()) {
            throw new ApiError(401, "invalid_signature", "The signature is wrong, or more than five minutes old.");
        }
    }

    private static JsonNode payload(byte[] form) {
        try {
            return Json.MAPPER.readTree(new QueryStringDecoder(new String(form, UTF_8), false)
                    .parameters()
                    .getOrDefault("payload", List.of(""))
                    .getFirst());
        } catch (IOException | IllegalArgumentException e) {
            throw ApiError.invalid("The body must be a form whose payload is JSON.");
        }
    }
}
