package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.policy.config.Provider;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a provider's or a tool's credentials out of what it sends back.
 *
 * <p>A local server's key is often a word such as "test", and a header may hold a plain name. Errors lose these too,
 * but an answer loses only values that it could not hold by chance.
 */
public final class Secrets {
    private static final String MASK = "[redacted]";
    private static final int MAX_ERROR_CHARS = 500;
    private static final int TINY = 4;
    private static final int SHORT = 8;
    private static final int LONG = 16;
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)auth|key|token|secret|sig|pass|cookie|credential|^code$");
    private static final Pattern PUBLIC_NAME =
            Pattern.compile("(?i)version|beta|referer|title|user-agent|^accept|^content-");
    private static final Pattern AUTH_SCHEME = Pattern.compile("(?i)^(bearer|basic|token|api-key) +");
    private static final Pattern WHITESPACE = Pattern.compile("[\\s\\p{Cntrl}]+");

    private final List<String> inAnswers;
    private final List<Pattern> inErrors;

    private Secrets(Collection<String> inAnswers, Collection<String> inErrors) {
        this.inAnswers = spellings(inAnswers).toList();
        this.inErrors = spellings(inErrors).map(Secrets::pattern).toList();
    }

    static Secrets of(Provider provider) {
        var settings = new ArrayList<>(provider.headers().entrySet());
        settings.addAll(provider.query().entrySet());
        settings.add(Map.entry("key", requireNonNullElse(provider.apiKey(), "")));
        var inAnswers = new ArrayList<String>();
        var inErrors = new ArrayList<String>();
        for (Map.Entry<String, String> setting : settings) {
            String value = AUTH_SCHEME.matcher(setting.getValue().strip()).replaceFirst("");
            boolean credential = SECRET_NAME.matcher(setting.getKey()).find();
            if (value.isEmpty()
                    || (!credential && PUBLIC_NAME.matcher(setting.getKey()).find())) {
                continue;
            }
            inErrors.add(value);
            boolean hasDigit = value.chars().anyMatch(Character::isDigit);
            boolean isLong = value.length() >= LONG;
            if (credential ? isLong || (hasDigit && value.length() >= SHORT) : isLong && hasDigit) {
                inAnswers.add(value);
            }
        }
        return new Secrets(inAnswers, inErrors);
    }

    /**
     * Stricter with answers than {@link #of}, since a tool may well repeat its own keys; its links to itself stay. It is milder with errors,
     * from which a model must learn: a setting such as {@code v=2} takes no numbers out of them.
     */
    public static Secrets ofTool(Collection<Map.Entry<String, String>> settings, Collection<String> addresses) {
        var inErrors = new ArrayList<>(addresses);
        var inAnswers = new ArrayList<String>();

        for (Map.Entry<String, String> setting : settings) {
            String value = AUTH_SCHEME.matcher(setting.getValue().strip()).replaceFirst("");
            boolean credential = SECRET_NAME.matcher(setting.getKey()).find();
            if (!credential && PUBLIC_NAME.matcher(setting.getKey()).find()) {
                continue;
            }
            if (value.length() >= (credential ? 1 : TINY)) {
                inErrors.add(value);
            }
            if (credential
                    ? value.length() >= SHORT
                    : value.length() >= LONG && value.chars().anyMatch(Character::isDigit)) {
                inAnswers.add(value);
            }
        }
        return new Secrets(inAnswers, inErrors);
    }

    public String cleanAnswer(String text) {
        String clean = text;
        for (String secret : inAnswers) {
            clean = clean.replace(secret, MASK);
        }
        return clean;
    }

    /** One line, of any length. */
    public String cleanLine(String error) {
        String clean = error;
        for (Pattern secret : inErrors) {
            clean = secret.matcher(clean).replaceAll(MASK);
        }
        return WHITESPACE.matcher(clean).replaceAll(" ").strip();
    }

    /** One short line. It is cut last, so that no cut leaves part of a secret behind. */
    public String cleanError(String error) {
        String clean = cleanLine(error);
        return clean.length() <= MAX_ERROR_CHARS
                ? clean
                : clean.substring(0, clean.offsetByCodePoints(MAX_ERROR_CHARS, -1)) + "…";
    }

    /** Each value as it is, in a URL and in JSON. The longest come first, since one may hold another. */
    private static Stream<String> spellings(Collection<String> values) {
        return values.stream()
                .flatMap(value -> Stream.of(
                        value,
                        Endpoint.encode(value),
                        value.replace("/", "\\/"),
                        new String(JsonStringEncoder.getInstance().quoteAsString(value))))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed());
    }

    /** A short value counts only where it stands alone, or the key "x" would spoil "max_tokens". */
    private static Pattern pattern(String secret) {
        String quoted = Pattern.quote(secret);
        return Pattern.compile(secret.length() >= SHORT ? quoted : "(?<![\\w-])" + quoted + "(?![\\w-])");
    }
}
