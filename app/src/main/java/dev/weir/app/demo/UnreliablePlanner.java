package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A simulated planner for the sample requests. It keeps no state, so it knows only what Weir puts in its prompt. */
final class UnreliablePlanner implements Script {
    private static final Pattern REQUEST = Pattern.compile("From (?<company>.+) <(?<email>.+)>: (?<message>.+)");
    private static final Pattern TOPIC = Pattern.compile("charged twice|refund|password");
    private static final Pattern TICKET = Pattern.compile("T-\\d+");
    private static final Duration THINKING = Duration.ofMillis(150);

    @Override
    public Response respond(SimulatedCall call) {
        return latestRequest(call)
                .map(request -> plan(call, request))
                .orElseGet(Response::badRequest)
                .after(THINKING);
    }

    private static Response plan(SimulatedCall call, Matcher request) {
        List<JsonNode> results = results(call);
        List<String> topics = TOPIC.matcher(request.group("message"))
                .results()
                .map(MatchResult::group)
                .toList();
        if (topics.isEmpty()) {
            return knownTicket(call);
        }
        if (results.isEmpty()) {
            return Response.toolCalls(topics.stream()
                    .map(topic -> Map.entry("search_docs", Json.text(Map.of("query", topic))))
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
            return Response.toolCall("create_ticket", Json.text(Map.of("subject", topics.getFirst())));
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
        return Response.toolCall("send_email", Json.text(email));
    }

    static Optional<Matcher> latestRequest(SimulatedCall call) {
        return Streams.findLast(call.turns().stream().map(REQUEST::matcher).filter(Matcher::matches));
    }

    static Response knownTicket(SimulatedCall call) {
        Matcher ticket = TICKET.matcher(String.join("\n", call.turns()));
        return Response.answer(ticket.find() ? "It is " + ticket.group() + "." : "I know of no ticket.");
    }

    static List<JsonNode> results(SimulatedCall call) {
        return call.toolResults().stream()
                .map(text -> new JsonText(text).tree())
                .toList();
    }

    static String found(List<JsonNode> results, String field) {
        return results.stream()
                .map(result -> result.path("data").path(field).asText())
                .collect(Collectors.joining());
    }
}
