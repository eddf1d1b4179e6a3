package dev.weir.connectors.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.vector.Vectors.Answer;
import dev.weir.connectors.vector.Vectors.Owner;
import dev.weir.connectors.vector.Vectors.Source;
import dev.weir.policy.config.VectorSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
@EnabledIf(
        value = "dev.weir.connectors.vector.Postgres#isInstalled",
        disabledReason = "WEIR_TEST_POSTGRES names no folder of PostgreSQL programs with pgvector")
class VectorsTest {
    private static final String DB = "postgres";
    private static final Owner ANN = new Owner("acme", "ann");
    private static final float[] ANY = {1, 2, 3};
    private static final Answer ANSWER = new Answer("primary", "small", "Use the link.");

    private static Postgres postgres;
    private static MiniLm model;
    private final Instant now = Instant.now();
    private final Instant later = now.plusSeconds(1);
    private final Source fromAnn = new Source(ANN, "s1", now);
    private String pipeline;
    private Vectors vectors;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        model = new MiniLm(folder.resolve("model"));
        postgres = new Postgres(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        postgres.stop();
        model.close();
    }

    @BeforeEach
    void open(TestInfo test) {
        pipeline = test.getDisplayName();
        vectors = open(DB, "admin", pipeline, "minilm");
    }

    @AfterEach
    void close() {
        vectors.close();
    }

    @Test
    void recallsWhatReachesTheThreshold() throws SQLException {
        remember("The user is allergic to peanuts.", "The user lives in Lisbon.", "The user likes peanuts in salads.");

        assertThat(vectors.recall(ANN, model.embed("Is the user allergic to peanuts?"), 0.78, 1))
                .containsExactly("The user is allergic to peanuts.");
        assertThat(vectors.recall(ANN, model.embed("Does the user live in Lisbon?"), 0.78, 5))
                .containsExactly("The user lives in Lisbon.");
        assertThat(vectors.recall(ANN, model.embed("What is the capital of Portugal?"), 0.78, 5))
                .isEmpty();
    }

    @Test
    void recallsOneOfTwoWordingsAndThenSomethingElse() throws SQLException {
        remember(
                "The user is allergic to peanuts.",
                "The user has an allergy to peanuts.",
                "The user is allergic to shellfish.");

        assertThat(vectors.recall(ANN, model.embed("Is the user allergic to peanuts?"), 0.4, 2))
                .containsExactly("The user is allergic to peanuts.", "The user is allergic to shellfish.");
    }

    @Test
    void answersARewordedQuestionButNotARelatedOne() throws SQLException {
        String question = "How do I reset my password?";
        vectors.keep(fromAnn, "faq", question, model.embed(question), ANSWER, Instant.MAX);

        assertThat(vectors.similar(ANN, "faq", model.embed("How can I reset my password?"), 0.95, now))
                .contains(ANSWER);
        assertThat(vectors.similar(ANN, "faq", model.embed("How do I reset my username?"), 0.95, now))
                .isEmpty();
        assertThat(vectors.similar(ANN, "faq", model.embed(question), 0.95, later))
                .isEmpty();
    }

    @Test
    void keepsOwnersScopesPipelinesAndModelsApart() throws SQLException {
        var nobody = new Owner(null, null);
        write(fromAnn, "fact");
        write(new Source(nobody, null, now), "shared");

        for (Owner other : List.of(
                new Owner("acme", "bob"),
                new Owner("acme", null),
                new Owner(null, "ann"),
                new Owner("", null),
                new Owner(null, ""))) {
            assertNothing(vectors, other, ANY);
        }
        assertNothing(vectors, ANN, new float[] {1, 2});
        try (Vectors otherPipeline = open(DB, "admin", "other", "minilm");
                Vectors otherModel = open(DB, "admin", pipeline, "other")) {
            assertNothing(otherPipeline, ANN, ANY);
            assertNothing(otherModel, ANN, ANY);
            assertThat(otherPipeline.forgetUser("acme", "ann", now)).isZero();
        }
        assertThat(vectors.similar(ANN, "other", ANY, 0, Instant.MIN)).isEmpty();
        assertThat(vectors.recall(nobody, ANY, 1, 5)).containsExactly("shared");
    }

    @Test
    void keepsAnyTextOnceAndPrefersTheNewer() throws SQLException {
        String odd = "nul \0 lone \ud800 x \udc00 pair \ud83d\ude00 '; -- \ud800";
        var owner = new Owner(odd, odd);
        write(new Source(owner, odd, later), odd);
        write(new Source(owner, odd, later), odd);
        write(new Source(owner, odd, now), "older");

        assertThat(vectors.recall(owner, ANY, 1, 5)).containsExactly(odd);
        assertThat(answer(owner)).contains(odd);
        assertThat(vectors.forgetUser(odd, odd, later)).isEqualTo(4);
    }

    @Test
    void keepsTheNewestThousandFacts() throws SQLException {
        vectors.remember(fromAnn, List.of("oldest"), List.of(new float[] {-1, 0, 0}));
        vectors.remember(
                new Source(ANN, null, later),
                IntStream.range(0, 1_000).mapToObj(n -> "fact " + n).toList(),
                Collections.nCopies(1_000, ANY));

        assertThat(vectors.recall(ANN, new float[] {-1, 0, 0}, 0.9, 5)).isEmpty();
        assertThat(vectors.forgetUser("acme", "ann", later)).isEqualTo(1_000);
    }

    @Test
    void sweepsWhatHasExpiredAndRefusesWritesOlderThanTombstones() throws SQLException {
        Instant longAgo = now.minus(Duration.ofDays(40));
        vectors.keep(fromAnn, "faq", "question", ANY, ANSWER, now.minusSeconds(1));
        assertThat(vectors.forgetUser("acme", "ann", longAgo)).isZero();
        write(new Source(ANN, null, longAgo), "fact");

        assertNothing(vectors, ANN, ANY);
        assertThat(postgres.execute(DB, "select count(*) from weir_forgotten where at < now() - interval '1 day'"))
                .isZero();
    }

    @Test
    void aLateWriteBringsBackNothingThatWasForgotten() throws SQLException {
        write(fromAnn, "first");
        write(new Source(ANN, "s2", now), "second");

        assertThat(vectors.forgetSession("acme", "s1", now)).isEqualTo(2);
        write(fromAnn, "first");
        assertThat(vectors.forgetUser("acme", "ann", now)).isEqualTo(2);
        write(new Source(ANN, "s2", now), "second");
        assertNothing(vectors, ANN, ANY);

        write(new Source(ANN, "s1", later), "new");
        assertThat(vectors.recall(ANN, ANY, 0, 5)).containsExactly("new");
    }

    @Test
    void aWriteThatRacesAForgetLoses() throws Exception {
        for (int round = 0; round < 40; round++) {
            String id = "id" + round;
            var racing = new Source(new Owner(null, id), id, now);
            boolean byUser = round % 2 == 0;
            race(List.of(
                    () -> {
                        write(racing, "fact");
                        return null;
                    },
                    () -> byUser ? vectors.forgetUser(null, id, now) : vectors.forgetSession(null, id, now)));

            assertNothing(vectors, racing.owner(), ANY);
        }
    }

    @Test
    void instancesRaceToMakeTheTablesWithARoleThatCannotMakeTheExtension() throws Exception {
        postgres.execute(DB, "create role plain login");
        postgres.execute(DB, "create database fresh owner plain");
        Callable<Object> check = () -> {
            try (Vectors instance = open("fresh", "plain", pipeline, "minilm")) {
                instance.check();
                return null;
            }
        };
        assertThatThrownBy(check::call).hasMessageContaining("CREATE EXTENSION vector");

        postgres.execute("fresh", "create extension vector");
        race(Collections.nCopies(4, check));
        assertThat(postgres.execute("fresh", "update weir_vector_versions set version = 99"))
                .isOne();
        assertThatThrownBy(check::call).hasMessageContaining("version 99");
    }

    @Test
    void failsDuringAnOutageWithoutThePasswordAndRecovers() throws Exception {
        write(fromAnn, "fact");
        postgres.stop();
        // With the port as its password, the driver's message would hold it.
        String port = postgres.url(DB).replaceAll(".*:|/.*", "");
        try (var late =
                new Vectors(new VectorSettings(postgres.url(DB), "admin", port, "embedder"), pipeline, "minilm")) {
            try {
                assertThatThrownBy(() -> answer(ANN)).isInstanceOf(SQLException.class);
                assertThatThrownBy(late::check)
                        .hasMessageContaining("127.0.0.1:[redacted]")
                        .hasNoCause();
            } finally {
                postgres.start();
            }
            assertThat(answer(ANN)).contains("fact");
            assertThat(late.recall(ANN, ANY, 0, 5)).containsExactly("fact");
        }
    }

    private static Vectors open(String database, String role, String pipeline, String space) {
        return new Vectors(new VectorSettings(postgres.url(database), role, null, "embedder"), pipeline, space);
    }

    private void remember(String... facts) throws SQLException {
        vectors.remember(fromAnn, List.of(facts), model.embed(List.of(facts)));
    }

    /** Writes the text both as a fact and as an answer. */
    private void write(Source source, String text) throws SQLException {
        vectors.remember(source, List.of(text), List.of(ANY));
        vectors.keep(source, "faq", text, ANY, new Answer("primary", "small", text), Instant.MAX);
    }

    private Optional<String> answer(Owner owner) throws SQLException {
        return vectors.similar(owner, "faq", ANY, 1, Instant.MIN).map(Answer::text);
    }

    private static void assertNothing(Vectors in, Owner owner, float[] question) throws SQLException {
        assertThat(in.recall(owner, question, -1, 5)).isEmpty();
        assertThat(in.similar(owner, "faq", question, -1, Instant.MIN)).isEmpty();
    }

    private static void race(List<Callable<Object>> tasks) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
