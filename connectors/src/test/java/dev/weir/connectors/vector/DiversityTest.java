package dev.weir.connectors.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.vector.Diversity.Candidate;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiversityTest {
    private static final Candidate BEST = new Candidate("best", new float[] {1, 0}, 0.9);
    private static final Candidate TWIN = new Candidate("twin", new float[] {10, 1}, 0.89);
    private static final Candidate AKIN = new Candidate("akin", new float[] {2, 1}, 0.85);
    private static final Candidate OTHER = new Candidate("other", new float[] {1, 2}, 0.8);

    @Test
    void prefersSomethingNewToMoreOfTheSame() {
        assertThat(Diversity.choose(List.of(BEST, AKIN, OTHER), 2)).containsExactly("best", "other");
    }

    @Test
    void leavesOutANearDuplicateEvenWithRoomToSpare() {
        assertThat(Diversity.choose(List.of(BEST, TWIN, AKIN, OTHER), 10)).containsExactly("best", "other", "akin");
    }

    @Test
    void takesTheEarlierOfEquals() {
        var equal = new Candidate("equal", new float[] {0, 1}, BEST.relevance());

        assertThat(Diversity.choose(List.of(equal, BEST), 1)).containsExactly("equal");
    }
}
