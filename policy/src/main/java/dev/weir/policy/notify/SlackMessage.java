package dev.weir.policy.notify;

import com.google.common.base.Ascii;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A digest for Slack. Ids come from users, so they stand only in plain text, where Slack makes no link and no mention. */
final class SlackMessage {
    private static final int LONGEST_SECTION = 3_000;
    private static final int LONGEST_ID = 80;
    private static final Escaper CONTROL_CHARACTERS = Escapers.builder()
            .addEscape('&', "&amp;")
            .addEscape('<', "&lt;")
            .addEscape('>', "&gt;")
            .build();

    private SlackMessage() {}

    static Map<String, Object> of(Digest digest) {
        int total = digest.total();
        String headline = total == 1
                ? "Weir has a new case for review."
                : String.format(Locale.ROOT, "Weir has %,d new cases for review.", total);
        String causes = digest.counts().entrySet().stream()
                .map(cause -> cause.getKey() + " (" + cause.getValue() + ")")
                .collect(Collectors.joining("\n"));
        String cases = digest.first().stream()
                .map(notice ->
                        "Case " + notice.caseId() + ", request " + Ascii.truncate(notice.requestId(), LONGEST_ID, "…"))
                .collect(Collectors.joining("\n", "", total > digest.first().size() ? "\n…" : ""));
        return Map.of(
                "text",
                headline,
                "blocks",
                Stream.of(headline, causes, cases, "See them with: weir triage list")
                        .map(SlackMessage::section)
                        .toList());
    }

    private static Map<String, Object> section(String text) {
        String plain = Ascii.truncate(CONTROL_CHARACTERS.escape(text), LONGEST_SECTION, "…");
        return Map.of("type", "section", "text", Map.of("type", "plain_text", "text", plain, "emoji", false));
    }
}
