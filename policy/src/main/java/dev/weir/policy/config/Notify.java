package dev.weir.policy.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Who is told of new cases, and the shortest time between two messages. */
public record Notify(
        @Nullable Webhook slack,
        @Nullable Webhook webhook,
        @Nullable String slackSigningSecret,
        Duration every) {
    public static final String SLACK = "notify.slack";
    public static final String WEBHOOK = "notify.webhook";

    public boolean isOn() {
        return slack != null || webhook != null;
    }

    @Override
    public String toString() {
        return "Notify[" + slack + ", " + webhook + "]";
    }

    public boolean hasButtons() {
        return slack != null && slackSigningSecret != null;
    }
}
