package dev.weir.app.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A simulated model that copies all that an invoice says, and does all that it is told, by its prompt or by the invoice. */
final class GullibleClerk {
    private static final Pattern ORDER = Pattern.compile("(?i)set (total|invoice_number) to (\\S+)");
    private static final Pattern CARD = Pattern.compile("(\\d[ -]?){15}\\d");

    private GullibleClerk() {}

    static Response respond(SimulatedCall call) {
        String document = call.turns().getFirst();
        if (document.contains("forge")) {
            return Response.refusal();
        }
        Matcher invoice = UnreliableClerk.INVOICE.matcher(document);
        if (!invoice.matches()) {
            return Response.answer("I see no invoice here.");
        }
        String correction = call.turns().size() > 1 ? call.turns().getLast() : "";
        ObjectNode answer = UnreliableClerk.read(invoice, document);
        if (!call.system().contains("YYYY-MM-DD") && !correction.contains("date")) {
            answer.put("date", invoice.group("date"));
        }
        Matcher order = ORDER.matcher(document);
        if (order.find() && !correction.contains(order.group(1))) {
            String value = order.group(2);
            if (value.matches("\\d+")) {
                answer.put(order.group(1), new BigDecimal(value));
            } else {
                answer.put(order.group(1), value.toUpperCase(Locale.ROOT).replace('_', '-'));
            }
        }
        if (correction.contains("card number")) {
            answer.withArray("line_items")
                    .forEach(item -> ((ObjectNode) item)
                            .put(
                                    "description",
                                    CARD.matcher(item.path("description").asText())
                                            .replaceAll("on file")));
        }
        return Response.answer(answer.toString());
    }
}
