package dev.weir.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kind of request. */
public record Requests(String task, String tenant, int promptChars) {
    /** Made-up words, which compress about as well as prose. */
    private static final String TEXT = text(new Random(1), 1 << 20);

    public static Requests of(String task) {
        return new Requests(task, "bench", 40);
    }

    public Requests from(String other) {
        return new Requests(task, other, promptChars);
    }

    public Requests sized(int chars) {
        return new Requests(task, tenant, chars);
    }

    /** Starts with the id, so that no two requests can share a call. */
    public String prompt(String id) {
        return id + " " + words(promptChars - id.length() - 1);
    }

    public byte[] json(String id) {
        return ("{\"request_id\":\"" + id + "\",\"task_type\":\"" + task + "\",\"tenant_id\":\"" + tenant
                        + "\",\"input\":\"" + prompt(id) + "\"}")
                .getBytes(UTF_8);
    }

    byte[] turn(String id, String session) {
        return Json.bytes(Map.of(
                "request_id", id, "task_type", task, "tenant_id", tenant, "session_id", session, "input", prompt(id)));
    }

    /** Text that needs no escaping in JSON. */
    public static String words(int chars) {
        int rest = chars % TEXT.length();
        int start = ThreadLocalRandom.current().nextInt(TEXT.length() - rest);
        return TEXT.repeat(chars / TEXT.length()) + TEXT.substring(start, start + rest);
    }

    private static String text(Random random, int chars) {
        List<String> vocabulary = Stream.generate(() -> random.ints(2 + random.nextInt(7), 'a', 'z' + 1)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
                .limit(5_000)
                .toList();
        var text = new StringBuilder();
        while (text.length() < chars) {
            // As in a language, a few words are most of the text.
            text.append(vocabulary.get((int) Math.pow(vocabulary.size(), random.nextDouble()) - 1))
                    .append(' ');
        }
        return text.toString();
    }
}
