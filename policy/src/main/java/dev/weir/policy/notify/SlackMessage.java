package dev.weir.policy.notify;

import com.google.common.base.Ascii;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.weir.policy.protocol.CaseNotice;
import dev.weir.policy.protocol.RunMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What Slack is told. Ids come from users, so they stand only in plain text, where Slack makes no link and no mention. */
public final class SlackMessage {
    public static final String APPROVE = "weir_approve";
    public static final String REJECT = "weir_reject";
    /** Ends the name of whoever decides by a button. */
    public static final String IN_SLACK = " (Slack)";

    /** What would not show, or would reorder what does. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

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
        List<Map<String, Object>> blocks = new ArrayList<>(List.of(section(headline), section(causes), section(cases)));
        digest.first().forEach(notice -> blocks.addAll(approval(notice)));
        blocks.add(section("See them with: weir triage list"));
        return Map.of("text", headline, "blocks", blocks);
    }

    /** Slack reads markup in {@code headline}, so only {@code detail} may hold names. */
    public static Map<String, Object> alert(String headline, String detail) {
        return Map.of("text", headline, "blocks", List.of(section(headline), section(detail)));
    }

    public static Map<String, Object> decided(String caseId, RunMessage.Command command) {
        String verb = command.action() == RunMessage.Action.APPROVE ? "approved" : "rejected";
        return Map.of(
                "text",
                "A tool call was " + verb + ".",
                "blocks",
                List.of(section("Case " + caseId + " was " + verb + " by " + command.by() + ".")));
    }

    /** Nobody approves what they have not seen, so arguments that cannot be shown whole get no buttons. */
    private static List<Map<String, Object>> approval(CaseNotice notice) {
        if (notice.arguments() == null) {
            return List.of();
        }
        String arguments = UNSEEN.matcher(notice.arguments())
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> String.format("\\\\u%04x", unit))
                        .collect(Collectors.joining()));
        String text = "Case " + notice.caseId() + " asks to call " + notice.tool() + " with:\n" + arguments;
        return CONTROL_CHARACTERS.escape(text).length() > LONGEST_SECTION
                ? List.of()
                : List.of(
                        section(text),
                        Map.of(
                                "type",
                                "actions",
                                "elements",
                                List.of(
                                        button("Approve", APPROVE, "primary", notice),
                                        button("Reject", REJECT, "danger", notice))));
    }

    private static Map<String, Object> button(String label, String action, String style, CaseNotice notice) {
        return Map.of(
                "type",
                "button",
                "text",
                Map.of("type", "plain_text", "text", label),
                "action_id",
                action,
                "style",
                style,
                "value",
                notice.caseId());
    }

    private static Map<String, Object> section(String text) {
        String plain = Ascii.truncate(CONTROL_CHARACTERS.escape(text), LONGEST_SECTION, "…");
        return Map.of("type", "section", "text", Map.of("type", "plain_text", "text", plain, "emoji", false));
    }
}
