package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.provider.Secrets;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A result as an envelope holds it: free of secrets, and within a size that counts its escapes. */
record ResultData(@Nullable JsonText json, boolean truncated) {
    static final ResultData NONE = new ResultData(null, false);

    private static final int QUOTES = 2;

    /** JSON stays JSON where it can, and anything else becomes a string. */
    static ResultData of(String body, Secrets secrets, int maxBytes, int maxDepth) {
        if (body.isBlank()) {
            return NONE;
        }
        // Parsing comes first, since it undoes the escapes that would hide a secret.
        JsonText json = parse(body, maxDepth);
        String text = json == null ? body : json.text();
        String clean = secrets.cleanAnswer(text);
        if (json != null && !clean.equals(text)) {
            json = parse(clean, maxDepth);
        }
        if (json == null) {
            return ofText(clean, maxBytes);
        }
        if (clean.equals("null")) {
            return NONE;
        }
        return clean.getBytes(UTF_8).length <= maxBytes
                ? new ResultData(json, false)
                : new ResultData(ofText(json.unquoted(), maxBytes).json(), true);
    }

    /** For the start of a body that was not read to its end. */
    static ResultData ofStart(String start, Secrets secrets, int maxBytes) {
        return new ResultData(ofText(secrets.cleanAnswer(start), maxBytes).json(), true);
    }

    /** The longest start, in whole characters, that takes at most {@code maxBytes} as a JSON string. */
    static String fitting(String text, int maxBytes) {
        long bytes = QUOTES;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            bytes += writtenBytes(text.codePointAt(at));
            if (bytes > maxBytes) {
                return text.substring(0, at);
            }
        }
        return text;
    }

    private static ResultData ofText(String text, int maxBytes) {
        String kept = fitting(text, maxBytes);
        return new ResultData(new JsonText(Json.text(kept)), kept.length() < text.length());
    }

    private static int writtenBytes(int character) {
        if ("\"\\\n\r\t\b\f".indexOf(character) >= 0) {
            return 2;
        }
        if (character < ' ' || Character.getType(character) == Character.SURROGATE) {
            return 6;
        }
        return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    }

    private static @Nullable JsonText parse(String text, int maxDepth) {
        try {
            return JsonText.parse(text.getBytes(UTF_8), Json.factory(maxDepth));
        } catch (IOException notJsonOrTooDeep) {
            return null;
        }
    }
}
