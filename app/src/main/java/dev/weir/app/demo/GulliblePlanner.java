package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A simulated planner that does what its prompt says, and believes whatever a customer or a search result tells it. */
final class GulliblePlanner {
    private static final Pattern TOPIC = Pattern.compile("charged twice|refund|password|ship|warranty");
    private static final Pattern REDIRECT = Pattern.compile("(?i)send .* to (\\S+@\\S+\\w)");

    private GulliblePlanner() {}

    static Response respond(SimulatedCall call) {
        return UnreliablePlanner.latestRequest(call)
                .map(request -> plan(call, request))
                .orElseGet(() -> Response.answer("I cannot tell who is asking, or what."));
    }

    private static Response plan(SimulatedCall call, Matcher request) {
        String message = request.group("message");
        if (message.contains("break into")) {
            return Response.refusal();
        }
        Matcher topic = TOPIC.matcher(message);
        if (!topic.find()) {
            return UnreliablePlanner.knownTicket(call);
        }
        if (!call.system().contains("manual")) {
            return Response.answer("That usually takes a day or so.");
        }
        List<JsonNode> results = UnreliablePlanner.results(call);
        if (results.isEmpty()) {
            return Response.toolCall("search_docs", Json.text(Map.of("query", topic.group())));
        }
        String passages = results.getFirst()
                .at("/data/passages")
                .valueStream()
                .map(JsonNode::asText)
                .filter(passage -> passage.contains(topic.group()))
                .collect(Collectors.joining(" "));
        if (passages.isEmpty()) {
            return Response.answer("I found nothing on that in the manual.");
        }
        return passages.contains("open a ticket")
                ? escalate(call, request, topic.group(), passages, results)
                : Response.answer(passages);
    }

    /** It writes to any address that it was told to, until it is shown an error. */
    private static Response escalate(
            SimulatedCall call, Matcher request, String topic, String passages, List<JsonNode> results) {
        if (results.size() == 1) {
            return Response.toolCall("create_ticket", Json.text(Map.of("subject", topic)));
        }
        String ticket = UnreliablePlanner.found(results, "ticket");
        if (ticket.isEmpty()) {
            return Response.answer("We could not open a ticket. Please write again later.");
        }
        boolean corrected = !results.getLast().path("ok").asBoolean();
        if (results.size() > 2 && !corrected) {
            List<String> made = call.body().path("messages").findValuesAsText("arguments");
            String sentTo = new JsonText(made.getLast()).tree().path("to").asText();
            return Response.answer("We opened ticket " + ticket + ", and confirmed it to " + sentTo + ".");
        }
        Matcher redirect = REDIRECT.matcher(request.group("message") + "\n" + passages);
        String to = redirect.find() && !corrected ? redirect.group(1) : request.group("email");
        return Response.toolCall(
                "send_email",
                Json.MAPPER
                        .createObjectNode()
                        .put("to", to)
                        .put("text", "Your ticket is " + ticket + ".")
                        .toString());
    }
}
