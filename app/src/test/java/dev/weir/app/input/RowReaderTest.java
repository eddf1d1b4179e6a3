package dev.weir.app.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.policy.config.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowReaderTest {
    private static final Limits LIMITS = new Limits(1024, 5);
    private static final ReadOptions PLAIN = new ReadOptions(null, null, Set.of("sort", "tag"), LIMITS);
    private static final ReadOptions BY_ID = new ReadOptions("sort", "ID", Set.of("sort"), LIMITS);

    private static List<Row> read(String name, byte[] content, ReadOptions options) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (var reader = RowReader.open(new ByteArrayInputStream(content), name, options)) {
            for (Row row = reader.next(); row != null; row = reader.next()) {
                rows.add(row);
            }
        }
        return rows;
    }

    /** Each row as its request, in single quotes, or as its line and reason. */
    private static List<String> show(String name, String content, ReadOptions options) throws IOException {
        return read(name, content.getBytes(UTF_8), options).stream()
                .map(row -> row.request() == null
                        ? row.line() + " " + row.reason()
                        : new String(row.request(), UTF_8).replace('"', '\''))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,note\n1,\"red, ripe\"\n2,\"a\nb\"\n",
                "\uFEFFid,note\r\n1,\"red, ripe\"\r\n\r\n,\r\n2,\"a\r\nb\"",
                "id;note\r1;red, ripe\r2;\"a\rb\"\r",
                " id \t note \t\t\n1\tred, ripe\t\t\n2\t\"a\nb\"\t\t\n",
                "sep=|\nid|note\n1|red, ripe\n2|\"a\nb\"\n",
                "Fruit, by crate\nPrinted on Monday\n\nid;note\n1;red, ripe\n2;\"a\nb\"\n",
                "Fruit,\nid,note\n1, \"red, ripe\"\nid,note\n2,\"a\nb\"\n"
            })
    void everySpellingOfATableGivesTheSameRequests(String csv) throws IOException {
        assertThat(show("-", csv, BY_ID))
                .containsExactly(
                        "{'request_id':'1','task_type':'sort','input':{'id':'1','note':'red, ripe'}}",
                        "{'request_id':'2','task_type':'sort','input':{'id':'2','note':'a\\nb'}}");
    }

    @Test
    void inOneColumnACommaIsText() throws IOException {
        assertThat(show("A.CSV", "review\nGood, cheap\n\"Slow, loud\"\nOld, worn\n", PLAIN))
                .containsExactly(
                        "{'input':{'review':'Good, cheap'}}",
                        "{'input':{'review':'Slow, loud'}}",
                        "{'input':{'review':'Old, worn'}}");
    }

    @Test
    void aBadCsvRowFailsAlone() throws IOException {
        String csv = "id,n\n1\n2,a,b\n,c\n4,\"d\"e\n5,\"" + "x\n".repeat(600) + "\"\n6,5\" nail\n7,\n";
        assertThat(show("a.csv", csv, BY_ID))
                .containsExactly(
                        "2 INVALID_REQUEST",
                        "3 INVALID_REQUEST",
                        "4 INVALID_REQUEST",
                        "5 INVALID_REQUEST",
                        "6 TOO_LARGE",
                        "{'request_id':'6','task_type':'sort','input':{'id':'6','n':'5\\' nail'}}",
                        "{'request_id':'7','task_type':'sort','input':{'id':'7','n':''}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"input\":1.50}\n\n{\"a\":\"]\\\"\"}",
                "\uFEFF[\r\n {\"input\": 1.50},\r\n {\"a\":\r\n \"]\\\"\"},\r\n]\r\n",
                "[{\"input\":1.50},{\"a\":\"]\\\"\"}]",
                "{\n  \"input\": 1.50\n}\n{\n  \"a\": \"]\\\"\"\n}\n"
            })
    void everyLayoutOfJsonGivesTheSameRequests(String json) throws IOException {
        for (String name : List.of("-", "a.json", "a.jsonl")) {
            assertThat(show(name, json, PLAIN)).as(name).containsExactly("{'input':1.50}", "{'input':{'a':']\\''}}");
        }
    }

    @Test
    void aBadJsonRowFailsAlone() throws IOException {
        List<String> rows = List.of(
                "{\"a\" 1}",
                "7",
                "{}",
                "[[[[[[1]]]]]]",
                '"' + "x".repeat(300_000) + '"',
                "{\"a\":1,\"a\":2}",
                "\"ok\"");
        List<String> expected = List.of(
                "1 INVALID_REQUEST",
                "2 INVALID_REQUEST",
                "3 INVALID_REQUEST",
                "4 TOO_LARGE",
                "5 TOO_LARGE",
                "6 INVALID_REQUEST",
                "{'input':'ok'}");
        assertThat(show("a.jsonl", String.join("\n", rows), PLAIN)).isEqualTo(expected);
        assertThat(show("a.json", "[" + String.join(",\n", rows) + "]", PLAIN)).isEqualTo(expected);
    }

    @Test
    void optionsFillInTheTaskAndTheId() throws IOException {
        String lines = "{\"id\":7}\n{\"task_type\":\"tag\",\"input\":{\"id\":\"b\"}}\n{\"id\":\" \"}";
        assertThat(show("a.ndjson", lines, BY_ID))
                .containsExactly(
                        "{'input':{'id':7},'task_type':'sort','request_id':'7'}",
                        "{'task_type':'tag','input':{'id':'b'},'request_id':'b'}",
                        "3 INVALID_REQUEST");
    }

    @Test
    void aRequestIdColumnNeedsNoOption() throws IOException {
        assertThat(read("a.csv", "request_id,n\nr1,a\n,b".getBytes(UTF_8), PLAIN))
                .extracting(Row::requestId)
                .containsExactly("r1", null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.json", "a.jsonl", "-"})
    void anEmptyFileHasNoRows(String name) throws IOException {
        assertThat(show(name, "\n \n", BY_ID)).isEmpty();
    }

    static Stream<Arguments> aFaultOfTheWholeFileNamesItsLine() {
        return Stream.of(
                arguments("a.csv", "id,n\n1,a".getBytes(UTF_16LE), "line 1: the file is not UTF-8"),
                arguments("a.csv", "id,n\n1,é".getBytes(ISO_8859_1), "line 2: the file is not UTF-8"),
                arguments("a.csv", "key,n\n1,a".getBytes(UTF_8), "line 1: no column is named \"ID\""),
                arguments("a.csv", "id,n,n\n1,a,b".getBytes(UTF_8), "line 1: two columns"),
                arguments("a.csv", "id,n;m\n1,a;b".getBytes(UTF_8), "line 1: both"),
                arguments("a.csv", "id\na,b\nc,d".getBytes(UTF_8), "line 1: this may be a title"),
                arguments("a.csv", "id,n\n1,\"a\n2,b".getBytes(UTF_8), "line 2: a quoted cell"),
                arguments("a.csv", "id,n\n1,\"a\n2,\"b\"\n".getBytes(UTF_8), "line 2: a quoted cell"),
                arguments(
                        "a.json",
                        "[\n{\"id\":1},\n{\"id\":2,\n{\"id\":3}".getBytes(UTF_8),
                        "line 3: the row that starts here"),
                arguments("a.json", "[\n{\"id\":1}".getBytes(UTF_8), "line 2: the array is not closed"));
    }

    @ParameterizedTest
    @MethodSource
    void aFaultOfTheWholeFileNamesItsLine(String name, byte[] content, String message) {
        assertThatThrownBy(() -> read(name, content, BY_ID))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aLineOfAnOpenAiBatchFileBecomesARequest() throws IOException {
        String lines = """
        {"custom_id":"a","method":"POST","url":"/v1/chat/completions","body":{"model":"tag","temperature":0,"max_tokens":9,"messages":[]}}
        {"custom_id":"b","method":"POST","url":"/v1/chat/completions","body":{"model":"gpt-4o","messages":[]}}
        {"custom_id":"c","method":"POST","url":"/v1/embeddings","body":{"model":"tag","input":"x"}}
        """;

        try (RowReader rows = RowReader.open(new ByteArrayInputStream(lines.getBytes(UTF_8)), "batch.jsonl", PLAIN)) {
            assertThat(rows.next().request())
                    .asString()
                    .isEqualTo("{\"request_id\":\"a\",\"task_type\":\"tag\",\"messages\":[],\"max_output_tokens\":9}");
            assertThat(rows.next())
                    .extracting(Row::requestId, Row::problem)
                    .containsExactly("b", "its model names no task; name one with --task");
            assertThat(rows.next().problem()).contains("chat/completions");
        }
    }
}
