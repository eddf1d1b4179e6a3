package dev.weir.simulator;

import java.util.Locale;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Vectors of length one that are as similar as their texts' words, whatever the order, case and punctuation. */
final class BagOfWords {
    private static final int DIMENSIONS = 256;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    private BagOfWords() {}

    static float[] embed(String text) {
        float[] vector = new float[DIMENSIONS];
        WORD.matcher(text.toLowerCase(Locale.ROOT)).results().forEach(word -> add(word.group(), vector));
        if (length(vector) == 0) {
            add(text, vector);
        }
        float length = length(vector);
        for (int at = 0; at < DIMENSIONS; at++) {
            vector[at] /= length;
        }
        return vector;
    }

    /** A word has a share in every dimension. With only one each, two words would often pass for the same. */
    private static void add(String word, float[] vector) {
        var random = new SplittableRandom(word.hashCode());
        for (int at = 0; at < DIMENSIONS; at++) {
            vector[at] += random.nextBoolean() ? 1 : -1;
        }
    }

    private static float length(float[] vector) {
        double squares = 0;
        for (float value : vector) {
            squares += value * value;
        }
        return (float) Math.sqrt(squares);
    }
}
