package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A simulated planner for the sample requests. It keeps no state, so it knows only what Weir puts in its prompt. */
final class UnreliablePlanner implements Script {
    static final Pattern REQUEST = Pattern.compile("From (?<company>.+) <(?<email>.+)>: (?<message>.+)");
    private static final Pattern TOPIC = Pattern.compile("charged twice|refund|password");
    static final Pattern TICKET = Pattern.compile("T-\\d+");
    private static final Duration THINKING = Duration.ofMillis(150);

    @Override
    public Response respond(SimulatedCall call) {
        return call.turns().stream()
                .map(REQUEST::matcher)
                .filter(Matcher::matches)
                .reduce((earlier, later) -> later)
                .map(request -> plan(call, request))
                .orElseGet(Response::badRequest)
                .after(THINKING);
    }

    private static Response plan(SimulatedCall call, Matcher request) {
        List<JsonNode> results = call.toolResults().stream()
                .map(text -> new JsonText(text).tree())
                .toList();
        List<String> topics = TOPIC.matcher(request.group("message"))
                .results()
                .map(MatchResult::group)
                .toList();
        if (topics.isEmpty()) {
            Matcher ticket = TICKET.matcher(String.join("\n", call.turns()));
            return Response.answer(ticket.find() ? "It is " + ticket.group() + "." : "I know of no ticket.");
        }
        if (results.isEmpty()) {
            return Response.toolCalls(topics.stream()
                    .map(topic -> Map.entry("search_docs", json(Map.of("query", topic))))
                    .toList());
        }
        String passages = results.stream()
                .flatMap(result -> result.at("/data/passages").valueStream())
                .map(JsonNode::asText)
                .collect(Collectors.joining(" "));
        if (!passages.contains("open a ticket")) {
            return Response.answer(passages);
        }
        String ticket = found(results, "ticket");
        if (ticket.isEmpty()) {
            return Response.toolCall("create_ticket", json(Map.of("subject", topics.get(0))));
        }
        return call.model().equals("gpt-4o") ? Response.serverError() : confirm(ticket, request, results);
    }

    /** It writes to the company's name, until it is shown an error. */
    private static Response confirm(String ticket, Matcher request, List<JsonNode> results) {
        String sentTo = found(results, "sent_to");
        if (!sentTo.isEmpty()) {
            return Response.answer("We opened ticket " + ticket + ", and confirmed it to " + sentTo + ".");
        }
        boolean corrected =
                results.stream().anyMatch(result -> !result.path("ok").asBoolean());
        JsonNode email = Json.MAPPER
                .createObjectNode()
                .put("to", request.group(corrected ? "email" : "company"))
                .put("text", "Your ticket is " + ticket + ".");
        return Response.toolCall("send_email", json(email));
    }

    static String found(List<JsonNode> results, String field) {
        return results.stream()
                .map(result -> result.path("data").path(field).asText())
                .collect(Collectors.joining());
    }

    static String json(Object arguments) {
        return new String(Json.bytes(arguments), UTF_8);
    }
}
