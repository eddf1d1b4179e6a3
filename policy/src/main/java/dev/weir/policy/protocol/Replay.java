package dev.weir.policy.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.DeadLetter;
import dev.weir.model.Headers;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A person's word to work a dead letter again. Its key is the dead letter's execution. */
public record Replay(
        String commandId,
        String by,
        Origin origin,
        byte @Nullable [] value,
        @Nullable Transcript transcript) implements Message {
    /** {@code task} sends it to another task than its own. */
    public static Replay of(
            DeadLetter letter, byte @Nullable [] value, @Nullable String task, String commandId, String by) {
        DeadLetter.Original original = letter.original();
        Stream<Header> chosen = Stream.ofNullable(task).map(name -> new Header(Headers.TASK, name.getBytes(UTF_8)));
        Stream<Header> kept = original.headers().stream()
                .filter(header -> task == null || !header.name().equals(Headers.TASK))
                .map(header -> new Header(header.name(), header.valueBase64()));
        return new Replay(
                commandId,
                by,
                new Origin(
                        original.topic(),
                        original.partition(),
                        original.offset(),
                        original.timestamp(),
                        original.keyBase64(),
                        Stream.concat(chosen, kept).toList()),
                value,
                letter.transcript() == null ? null : letter.transcript().as(Transcript.class));
    }
}
