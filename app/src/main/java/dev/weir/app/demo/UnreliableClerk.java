package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A simulated model that reads the sample invoices, and gets each wrong in its own way at first. */
final class UnreliableClerk implements Script {
    static final Pattern INVOICE = Pattern.compile(
            "(?<vendor>.+)\\nInvoice (?<number>\\S+)\\nDate: (?<date>.+)\\nBill to: (?<buyer>.+)\\n(?s:.*)"
                    + "Total: (?<total>\\S+) (?<currency>\\w+)");
    private static final Pattern ITEM = Pattern.compile("(?m)^- (.+): (\\S+)$");
    private static final DateTimeFormatter WRITTEN_DATE = DateTimeFormatter.ofPattern("d MMMM yyyy", Locale.ENGLISH);
    private static final Duration THINKING = Duration.ofMillis(150);

    private final Map<String, Integer> callsByInvoice = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .<String, Integer>build()
            .asMap();

    @Override
    public Response respond(SimulatedCall call) {
        String document = call.turns().getFirst();
        Matcher invoice = INVOICE.matcher(document);
        return (invoice.matches() ? extract(call, invoice, document) : criticise(document)).after(THINKING);
    }

    private Response extract(SimulatedCall call, Matcher invoice, String document) {
        int turn = callsByInvoice.merge(invoice.group("number"), 1, Integer::sum);
        // A copy of a sample has the sample's number and more.
        String number = invoice.group("number").replaceFirst("(INV-\\d+).*", "$1");
        ObjectNode answer = read(invoice, document);
        if (number.equals("INV-1008") && call.model().equals("gpt-4o")) {
            return Response.contextOverflow();
        }
        if (turn > 1) {
            return Response.answer(answer.toString());
        }
        return switch (number) {
            case "INV-1002" -> Response.serverError();
            case "INV-1003" -> Response.rateLimited(Duration.ofSeconds(1));
            case "INV-1004" -> {
                answer.withArray("line_items").remove(1);
                yield Response.answer(answer.toString());
            }
            case "INV-1005" -> Response.answer("Here you are:\n```json\n" + answer + "\n```");
            case "INV-1006" ->
                Response.answer(answer.put("date", invoice.group("date")).toString());
            case "INV-1007" ->
                Response.answer(answer.put("vendor", invoice.group("buyer")).toString());
            case "INV-1010" -> Response.truncated(answer.toString().substring(0, 160));
            default -> Response.answer(answer.toString());
        };
    }

    static ObjectNode read(Matcher invoice, String document) {
        ObjectNode answer = Json.MAPPER
                .createObjectNode()
                .put("vendor", invoice.group("vendor"))
                .put("invoice_number", invoice.group("number"))
                .put(
                        "date",
                        LocalDate.parse(invoice.group("date"), WRITTEN_DATE).toString())
                .put("currency", invoice.group("currency"));
        ArrayNode items = answer.putArray("line_items");
        ITEM.matcher(document)
                .results()
                .forEach(item -> items.addObject()
                        .put("description", item.group(1))
                        .put("amount", new BigDecimal(item.group(2))));
        return answer.put("total", new BigDecimal(invoice.group("total")));
    }

    static Response criticise(String evidence) {
        JsonNode shown = new JsonText(evidence).tree();
        boolean right = shown.at("/request/0/user")
                .asText()
                .startsWith(shown.at("/answer/vendor").asText());
        return Response.answer(
                right
                        ? "{\"pass\": true, \"severity\": \"none\", \"issues\": []}"
                        : "{\"pass\": false, \"severity\": \"critical\", \"issues\": [\"vendor names the buyer\"]}");
    }
}
