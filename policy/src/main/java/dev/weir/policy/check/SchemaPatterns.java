package dev.weir.policy.check;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.networknt.schema.regex.RegularExpression;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A schema's regular expressions. RE2 runs in linear time and takes most of them. Those with look-around or
 * back-references go to the JDK, which is stopped when it backtracks past the limit.
 */
final class SchemaPatterns {
    /** The validator gives a pattern nothing but the text, so the limit travels with the thread. */
    private static final ThreadLocal<WorkLimit> LIMIT = new ThreadLocal<>();

    private static final int READS_PER_STEP = 32;
    private static final long LARGEST_RE2_PROGRAM = 20_000;
    private static final Pattern TOKEN =
            Pattern.compile("\\\\.|\\[(?:\\\\.|[^]\\\\])*+]?|\\{(?:\\d{1,9},)?(?<count>\\d{1,9}),?}|.", Pattern.DOTALL);

    /** Both engines take time in the square of a pattern's length to compile it. */
    private static final int LONGEST_SOURCE = 10_000;

    private static final int CACHED_INSTRUCTIONS = 500_000;
    private static final int CACHE_ENTRY_OVERHEAD = 50;

    /** A program can be a thousand times its source, so it is made on first use and no schema holds on to it. */
    private static final LoadingCache<String, Program> PROGRAMS = CacheBuilder.newBuilder()
            .maximumWeight(CACHED_INSTRUCTIONS)
            .<String, Program>weigher((source, program) -> CACHE_ENTRY_OVERHEAD + source.length() + program.size())
            .build(CacheLoader.from(SchemaPatterns::program));

    /** {@code expression} is empty for a pattern that RE2 does not take. */
    private record Program(Optional<RegularExpression> expression, int size) {}

    private SchemaPatterns() {}

    static void within(WorkLimit limit, Runnable validation) {
        LIMIT.set(limit);
        try {
            validation.run();
        } finally {
            LIMIT.remove();
        }
    }

    static RegularExpression compile(String source) {
        if (source.length() > LONGEST_SOURCE) {
            throw new IllegalArgumentException("a pattern is longer than " + LONGEST_SOURCE + " characters");
        }
        try {
            RegularExpression fallback = backtracking(source);
            return text -> linear(source).orElse(fallback).matches(text);
        } catch (IllegalArgumentException beyondJdk) {
            if (linear(source).isEmpty()) {
                throw beyondJdk;
            }
            return text -> linear(source).orElseThrow().matches(text);
        }
    }

    private static Optional<RegularExpression> linear(String source) {
        return PROGRAMS.getUnchecked(source).expression();
    }

    private static Program program(String source) {
        long size = unrolledSize(source);
        if (size > LARGEST_RE2_PROGRAM) {
            return new Program(Optional.empty(), 0);
        }
        try {
            var pattern = com.google.re2j.Pattern.compile(source);
            return new Program(
                    Optional.of(text -> pattern.matcher(new Metered(text)).find()), (int) size);
        } catch (com.google.re2j.PatternSyntaxException beyondRe2) {
            return new Program(Optional.empty(), 0);
        }
    }

    private static RegularExpression backtracking(String source) {
        // The JDK's $ also matches before a final line break, and JSON Schema's does not.
        String strict = TOKEN.matcher(source).replaceAll(token -> token.group().equals("$") ? "\\\\z" : "$0");
        try {
            Pattern pattern = Pattern.compile(strict);
            // With transparent bounds, look-around asks for the text's length, and so is metered even if it reads
            // nothing.
            return text -> pattern.matcher(new Metered(text))
                    .useTransparentBounds(true)
                    .find();
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "the pattern \"" + Errors.shorten(source, 100) + "\" is invalid: " + e.getDescription());
        }
    }

    /** RE2 writes counted repeats out in full, so nested ones could fill the heap. */
    private static long unrolledSize(String source) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long lastAtom = 0;
        for (Matcher token = TOKEN.matcher(source); token.find() && size <= LARGEST_RE2_PROGRAM; ) {
            if (token.group("count") != null) {
                long unrolled = lastAtom * Math.max(1, Long.parseLong(token.group("count")));
                size += unrolled - lastAtom;
                lastAtom = unrolled;
            } else if (token.group().equals("(")) {
                groupStarts.push(size++);
            } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
                lastAtom = size - groupStarts.pop();
            } else {
                size++;
                lastAtom = 1;
            }
        }
        return size;
    }

    /** Text that charges the running validation for being read. */
    private static final class Metered implements CharSequence {
        private final WorkLimit limit = requireNonNull(LIMIT.get());
        private final String text;
        private int reads;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            charge();
            return text.charAt(index);
        }

        @Override
        public int length() {
            charge();
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }

        private void charge() {
            if (++reads % READS_PER_STEP == 0) {
                limit.spend(1);
            }
        }
    }
}
