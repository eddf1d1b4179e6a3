package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass over a model's text that steps over reasoning and prose, and collects the values that stand in it. */
final class AnswerScanner {
    /** No answer has this many bracketed asides, and each one costs an attempt to parse. */
    private static final int MOST_BRACKETS = 10_000;

    private static final String REASONING = "(?:think|thinking|thought|reasoning|reflection|scratchpad|analysis)";
    private static final Pattern REASONING_START = Pattern.compile("(?i)<" + REASONING + ">|\\[think]");
    private static final Pattern REASONING_END = Pattern.compile("(?i)</" + REASONING + ">|\\[/think]");
    private static final Pattern REASONING_END_OF_LINE =
            Pattern.compile("(?:" + REASONING_END + ")(?=\\r?\\n)|(?<=\\n)(?:" + REASONING_END + ")");
    private static final Pattern BEFORE_SCALAR = Pattern.compile("[\\s\\x{FEFF}]*+(?:```(?:\\w*+\\s*\\n|json )?)?");
    private static final Pattern AFTER_SCALAR = Pattern.compile("\\s*+(?:```)?\\s*+");
    private static final Pattern MORE_MEMBERS = Pattern.compile(
            "[\\s,\\]}]*+(?:\"[^\"\\n]*+\"\\s*+:|'\\w++'\\s*+:)|\\s*+,\\s*+(?:\\.\\.\\.|…|\\w++:[^\\n]{0,200}})");
    private static final Pattern ANNOUNCES_MORE = Pattern.compile("(?i)(?::|```json)\\s*+\\z");
    private static final Pattern ENDS_STATEMENT = Pattern.compile("[ \\t.]*+(?:[\\r\\n`<]|\\z)");

    private final String text;
    private final int maxDepth;
    private final Candidates candidates = new Candidates();
    private int position;
    private int answerStart;
    private int lastValueEnd;
    private int openInProse;
    private int brackets;
    private boolean skippedBrokenDraft;

    AnswerScanner(String text, int maxDepth) {
        this.text = text;
        this.maxDepth = maxDepth;
    }

    JsonNode find(Predicate<JsonNode> resemblesAnswer) throws Unreadable {
        JsonNode scalar = loneScalar();
        if (scalar != null) {
            return scalar;
        }
        while (position < text.length()) {
            step();
        }
        scalar = loneScalar();
        if (scalar != null) {
            return scalar;
        }
        if (text.substring(answerStart).isBlank()
                || from(ANNOUNCES_MORE, lastValueEnd).find()) {
            throw Unreadable.cutOff();
        }
        return candidates.choose(resemblesAnswer);
    }

    private void step() throws Unreadable {
        char c = text.charAt(position);
        if ((c == '<' || c == '[') && skipReasoning()) {
            return;
        }
        if (c == '{' || c == '[') {
            readBracket();
            return;
        }
        if ((c == '}' || c == ']') && openInProse > 0) {
            openInProse--;
        }
        position++;
    }

    private boolean skipReasoning() throws Unreadable {
        Matcher end = from(REASONING_END, position);
        if (end.lookingAt()) {
            // Some chat templates supply the opening tag themselves, so all that came before was reasoning.
            restartAt(end.end());
            return true;
        }
        if (!from(REASONING_START, position).lookingAt()) {
            return false;
        }
        if (!end.find()) {
            throw Unreadable.cutOff();
        }
        position = end.end();
        if (candidates.isEmpty()) {
            restartAt(position);
        }
        return true;
    }

    private void restartAt(int start) {
        candidates.clear();
        openInProse = 0;
        position = start;
        answerStart = start;
        lastValueEnd = start;
    }

    private void readBracket() throws Unreadable {
        if (++brackets > MOST_BRACKETS) {
            throw Unreadable.severalValues();
        }
        int start = position;
        var parser = new LenientParser(text, start, maxDepth);
        try {
            JsonNode value = parser.parse();
            position = parser.position();
            requireWhole(start, parser.sawMember());
            boolean setApart =
                    startsStatement(start) && from(ENDS_STATEMENT, position).lookingAt();
            candidates.add(value, parser.sawMember(), setApart);
            lastValueEnd = position;
        } catch (Unreadable fault) {
            position = parser.position();
            if (isMeantAsData(start, parser, fault)) {
                skipBrokenDraft(start, fault);
            } else {
                openInProse++;
            }
        }
    }

    /** A sound value inside a broken one is a fragment, however well it fits the schema. */
    private void requireWhole(int start, boolean hasMembers) throws Unreadable {
        int before = previousVisible(start);
        char previous = before < answerStart ? ' ' : text.charAt(before);
        boolean followsKey = previous == ':' && before > 0 && text.charAt(before - 1) == '"';
        boolean nested = openInProse > 0 && (previous == ',' || previous == '[' || (previous == ':' && hasMembers));
        if (followsKey || nested || from(MORE_MEMBERS, position).lookingAt()) {
            throw new Unreadable(
                    Unreadable.Kind.INCOMPLETE, "The JSON's brackets do not enclose all of it. Write one whole value.");
        }
    }

    private boolean isMeantAsData(int start, LenientParser parser, Unreadable fault) {
        if (parser.sawMember() || position == text.length() || fault.kind() == Unreadable.Kind.TOO_DEEP) {
            return true;
        }
        // What is left is a list of scalars, a placeholder or an aside. A list starts a statement and has commas.
        String read = text.substring(start, position);
        return startsStatement(start) && (read.indexOf(',') >= 0 || read.indexOf('"') >= 0);
    }

    /** Broken JSON is the end of the matter, unless it turns out to be a draft in reasoning with no opening tag. */
    private void skipBrokenDraft(int start, Unreadable fault) throws Unreadable {
        Matcher end = from(REASONING_END_OF_LINE, start);
        if (!skippedBrokenDraft && end.find()) {
            skippedBrokenDraft = true;
            restartAt(end.end());
            return;
        }
        boolean rivalsAnother = candidates.hasData() && fault.kind() == Unreadable.Kind.MALFORMED;
        throw rivalsAnother ? Unreadable.severalValues() : BrokenJson.diagnose(text, start, fault);
    }

    private boolean startsStatement(int start) {
        int before = previousVisible(start);
        return before < answerStart
                || ":`>".indexOf(text.charAt(before)) >= 0
                || text.startsWith("```json", before - 6)
                || text.substring(before, start).indexOf('\n') >= 0;
    }

    private int previousVisible(int index) {
        int before = index - 1;
        while (before >= 0 && LenientParser.isBlank(text.charAt(before))) {
            before--;
        }
        return before;
    }

    /** A scalar counts only as the whole answer, because prose is full of numbers and quotations. */
    private @Nullable JsonNode loneScalar() {
        Matcher opening = from(BEFORE_SCALAR, answerStart);
        int start = opening.lookingAt() ? opening.end() : answerStart;
        if (text.startsWith("{", start) || text.startsWith("[", start)) {
            return null;
        }
        var parser = new LenientParser(text, start, maxDepth);
        try {
            JsonNode value = parser.parse();
            return from(AFTER_SCALAR, parser.position()).matches() ? value : null;
        } catch (Unreadable notAScalar) {
            return null;
        }
    }

    private Matcher from(Pattern pattern, int start) {
        return pattern.matcher(text).region(start, text.length());
    }
}
