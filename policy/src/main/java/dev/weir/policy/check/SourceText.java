package dev.weir.policy.check;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Text prepared for asking whether values appear in it. An instance serves one check on one thread. */
final class SourceText {
    private static final int CHARACTERS_PER_STEP = 256;

    private final List<String> passages;
    private final WorkLimit limit;
    private @Nullable String folded;
    private @Nullable Set<BigDecimal> numbers;
    private int lastMatch;

    SourceText(List<String> passages, WorkLimit limit) {
        this.passages = passages;
        this.limit = limit;
    }

    /** Whether the words occur within one passage, whatever their case and spacing. */
    boolean has(String words) {
        if (folded == null) {
            folded = passages.stream().map(SourceText::fold).collect(Collectors.joining("\n"));
        }
        String needle = fold(words);
        // Values mostly come in the order of their source, so going on from the last one makes a long list one pass.
        int match = TextSearch.indexOf(folded, needle, lastMatch);
        limit.spend(1 + ((match < 0 ? 2L * folded.length() : match) - lastMatch) / CHARACTERS_PER_STEP);
        if (match < 0 && lastMatch > 0) {
            match = TextSearch.indexOf(folded, needle, 0);
        }
        lastMatch = Math.max(match, 0);
        return match >= 0;
    }

    /** Whether some number in the text can be read as this one. */
    boolean has(BigDecimal number) {
        if (numbers == null) {
            // Sorted, because compareTo takes 1.5 and 1.50 for the same number and equals does not.
            numbers = new TreeSet<>();
            for (String passage : passages) {
                WrittenNumbers.collect(passage, numbers);
            }
        }
        return numbers.contains(number);
    }

    private static String fold(String text) {
        var folded = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            if (c < 0x80) {
                appendFolded(folded, c);
            } else {
                // One character at a time, as normalising a long run of accents takes quadratic time.
                String plain = Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKD);
                plain.toUpperCase(Locale.ROOT).codePoints().forEach(part -> appendFolded(folded, part));
            }
        });
        return folded.toString();
    }

    private static void appendFolded(StringBuilder folded, int c) {
        if (!Character.isWhitespace(c) && Character.getType(c) != Character.FORMAT) {
            folded.appendCodePoint(Character.toLowerCase(c));
        }
    }
}
