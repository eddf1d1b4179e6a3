package dev.weir.policy.conversation;

import dev.weir.policy.request.InvalidRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads a turn's {@code content}, which is a string or a list of parts. */
final class OpenAiContent {
    private static final String PDF = "application/pdf";
    private static final String DATA_SCHEME = "data:";
    private static final String BASE64_MARK = ";base64,";
    /** How "%PDF-" begins in base64. */
    private static final String PDF_START = "JVBERi";

    private static final Pattern IMAGE_TYPE = Pattern.compile("image/[a-z0-9.+-]{1,40}");

    private record DataUrl(String mediaType, String base64) {}

    private OpenAiContent() {}

    /** The content of a user's turn: text, images and PDFs. */
    static List<Part> parts(Field content) throws InvalidRequest {
        if (!content.value().isArray()) {
            return List.of(new Part.Text(text(content)));
        }
        var parts = new ArrayList<Part>();
        for (Field part : content.objects()) {
            parts.add(
                    switch (part.get("type").text()) {
                        case "text", "refusal" -> new Part.Text(textOf(part));
                        case "image_url" -> image(part.get("image_url"));
                        case "file" -> pdf(part.get("file").object());
                        case "input_audio" -> throw part.get("type").invalid("audio is not supported");
                        default -> throw part.get("type").expected("text, image_url or file");
                    });
        }
        if (parts.isEmpty()) {
            throw content.invalid("must not be empty");
        }
        return List.copyOf(parts);
    }

    /** The content of any other turn, which can only be text. */
    static String text(Field content) throws InvalidRequest {
        if (content.value().isTextual()) {
            return content.text();
        }
        if (!content.value().isArray()) {
            throw content.expected("a string or a list of parts");
        }
        var texts = new ArrayList<String>();
        for (Field part : content.objects()) {
            texts.add(textOf(part));
        }
        return String.join("\n", texts);
    }

    private static String textOf(Field part) throws InvalidRequest {
        String type = part.get("type").text();
        if (!type.equals("text") && !type.equals("refusal")) {
            throw part.get("type").invalid("must be text; only a user's turn can hold images and files");
        }
        return part.get(type).text();
    }

    private static Part image(Field image) throws InvalidRequest {
        Field url = image.value().isTextual() ? image : image.object().get("url");
        DataUrl data = dataUrl(url);
        if (!data.mediaType().equals(PDF)
                && !IMAGE_TYPE.matcher(data.mediaType()).matches()) {
            throw url.invalid("must hold an image, such as image/png");
        }
        // A common misspelling, which providers other than OpenAI refuse.
        String mediaType = data.mediaType().equals("image/jpg") ? "image/jpeg" : data.mediaType();
        return new Part.Media(
                mediaType, data.base64(), null, image.get("detail").optionalText());
    }

    private static Part pdf(Field file) throws InvalidRequest {
        file.get("file_id").forbid("a file stored at a provider cannot be used; send the PDF in file_data");
        Field source = file.get("file_data");
        DataUrl data =
                source.text().startsWith(PDF_START) ? new DataUrl(PDF, base64(source, source.text())) : dataUrl(source);
        if (!data.mediaType().equals(PDF)) {
            throw source.invalid("must hold a PDF (" + PDF + ")");
        }
        return new Part.Media(PDF, data.base64(), file.get("filename").optionalText(), null);
    }

    private static DataUrl dataUrl(Field field) throws InvalidRequest {
        String url = field.text();
        int mark = url.indexOf(BASE64_MARK);
        if (mark < 0 || !url.regionMatches(true, 0, DATA_SCHEME, 0, DATA_SCHEME.length())) {
            throw field.invalid("must be a base64 data: URL (data:TYPE;base64,…); other URLs are never fetched");
        }
        String mediaType = url.substring(DATA_SCHEME.length(), url.indexOf(';')).toLowerCase(Locale.ROOT);
        return new DataUrl(mediaType, base64(field, url.substring(mark + BASE64_MARK.length())));
    }

    /** Checks the encoding, and gives it the form that every provider takes: padded and on one line. */
    private static String base64(Field field, String encoded) throws InvalidRequest {
        String line = encoded.replace("\n", "").replace("\r", "");
        try {
            if (Base64.getDecoder().decode(line).length == 0) {
                throw field.invalid("holds no data");
            }
        } catch (IllegalArgumentException e) {
            throw field.invalid("is not valid base64");
        }
        int padding = Math.floorMod(-line.length(), 4);
        return padding == 0 ? line : line + "=".repeat(padding);
    }
}
