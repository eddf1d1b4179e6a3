package dev.weir.policy.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Price;
import java.util.stream.Stream;

/** Counts the input tokens of a conversation, without knowing the model's tokenizer. */
public final class Tokens {
    /** What an answer is taken to hold until usage tells. */
    public static final int TYPICAL_ANSWER = 256;

    public static final int CHARS_PER_TOKEN = 4;

    /** Role markers, and the instructions that a dialect or a provider adds for a schema or for tools. */
    private static final int PER_CALL = 64;

    private static final int PER_PART = 16;
    private static final int PER_SCHEMA = 256;
    private static final int MOST_PER_IMAGE = 6_000;
    private static final double MOST_USD_PER_IMAGE = 0.01;
    private static final int TYPICAL_PER_ATTACHMENT = 1_000;

    private Tokens() {}

    /** The most that can be billed. No token is shorter than a byte. Images are billed by pixels, and PDFs by pages. */
    public static long bound(Conversation conversation, Price price) {
        // Some cheap models count many times more tokens for an image, so that it costs as much as on a dear one.
        double usdPerMillion = Math.max(price.input().doubleValue(), 0.01);
        long perImage = Math.max(MOST_PER_IMAGE, (long) (MOST_USD_PER_IMAGE * 1e6 / usdPerMillion));
        long framing = PER_CALL
                + PER_PART * parts(conversation).count()
                + (long) PER_SCHEMA * conversation.tools().size();
        JsonText schema = conversation.schema();
        // A schema may be sent both natively and in the prompt.
        long schemaAgain = schema == null ? 0 : PER_SCHEMA + schema.text().getBytes(UTF_8).length;
        long attachments = attachments(conversation)
                .mapToLong(media -> perImage
                        + (media.mediaType().startsWith("image/")
                                ? 0L
                                : media.base64().length()))
                .sum();
        return framing
                + schemaAgain
                + attachments
                + texts(conversation)
                        .mapToLong(text -> text.getBytes(UTF_8).length)
                        .sum();
    }

    /** What is likely to be billed. */
    public static int estimate(Conversation conversation) {
        long chars = texts(conversation).mapToLong(String::length).sum();
        return Ints.saturatedCast(1
                + chars / CHARS_PER_TOKEN
                + TYPICAL_PER_ATTACHMENT * attachments(conversation).count());
    }

    private static Stream<String> texts(Conversation conversation) {
        return Stream.of(
                        Stream.ofNullable(conversation.system()),
                        parts(conversation).map(Part::asText),
                        conversation.tools().stream().map(tool -> tool.name() + tool.description() + tool.parameters()),
                        Stream.ofNullable(conversation.schema()).map(JsonText::text))
                .flatMap(texts -> texts);
    }

    private static Stream<Part.Media> attachments(Conversation conversation) {
        return parts(conversation).filter(Part.Media.class::isInstance).map(Part.Media.class::cast);
    }

    private static Stream<Part> parts(Conversation conversation) {
        return conversation.messages().stream().flatMap(message -> message.parts().stream());
    }
}
