package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What the tools of {@code examples/support-agent} do. Nothing leaves the process. For one thread. */
final class SupportDesk {
    /** Shorter words would match every line. */
    private static final Pattern KEYWORD = Pattern.compile("\\p{L}{4,}");

    private final List<String> manual;
    private final Map<String, String> ticketsByKey = new HashMap<>();

    SupportDesk() throws IOException {
        manual = new String(Example.read(AgentDemo.EXAMPLE, "manual.txt"), UTF_8)
                .lines()
                .toList();
    }

    /** Empty if there is no such tool. */
    Optional<Map<String, ?>> call(String tool, JsonNode arguments, String idempotencyKey) {
        return switch (tool) {
            case "search_docs" ->
                Optional.of(Map.of("passages", search(arguments.path("query").asText())));
            case "create_ticket" -> Optional.of(Map.of("ticket", ticket(idempotencyKey)));
            case "send_email" ->
                Optional.of(Map.of("sent_to", arguments.path("to").asText()));
            default -> Optional.empty();
        };
    }

    private List<String> search(String query) {
        List<String> words = KEYWORD.matcher(query.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
        return manual.stream()
                .filter(line -> words.stream().anyMatch(line.toLowerCase(Locale.ROOT)::contains))
                .toList();
    }

    /** A key that comes again gets the ticket that it got before. That is what {@code idempotent: true} promises. */
    private String ticket(String idempotencyKey) {
        return ticketsByKey.computeIfAbsent(idempotencyKey, key -> "T-" + (1001 + ticketsByKey.size()));
    }
}
