package dev.weir.connectors.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Maximal marginal relevance: each pick is the text that is most like the question and least like earlier picks. */
final class Diversity {
    private static final int FEWEST_CANDIDATES = 20;
    private static final double NEAR_DUPLICATE = 0.95;

    /** {@code relevance} is the cosine with the question. */
    record Candidate(String text, float[] vector, double relevance) {}

    private Diversity() {}

    static int candidatesFor(int max) {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(FEWEST_CANDIDATES, 2L * max));
    }

    /** Of equals, the earlier candidate wins. A near-duplicate of a pick is left out even when there is room. */
    static List<String> choose(List<Candidate> candidates, int max) {
        var chosen = new ArrayList<String>();
        double[] overlap = new double[candidates.size()];
        while (chosen.size() < max) {
            int best = -1;
            double bestScore = Double.NEGATIVE_INFINITY;
            for (int at = 0; at < overlap.length; at++) {
                double score = candidates.get(at).relevance() - overlap[at];
                if (overlap[at] < NEAR_DUPLICATE && score > bestScore) {
                    best = at;
                    bestScore = score;
                }
            }
            if (best < 0) {
                break;
            }
            Candidate pick = candidates.get(best);
            chosen.add(pick.text());
            // The pick is a duplicate of itself, which takes it out of the running.
            Arrays.setAll(
                    overlap,
                    at -> Math.max(
                            overlap[at],
                            cosine(pick.vector(), candidates.get(at).vector())));
        }
        return List.copyOf(chosen);
    }

    static double cosine(float[] one, float[] other) {
        return dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));
    }

    private static double dot(float[] one, float[] other) {
        double sum = 0;
        for (int at = 0; at < one.length; at++) {
            sum += (double) one[at] * other[at];
        }
        return sum;
    }
}
