package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.classify;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import io.vertx.core.MultiMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RepliesTest {
    private static final Map<Api, String> BODIES = Map.of(
            Api.OPENAI, """
            {'error':null,'choices':[{'finish_reason':'stop','message':{'reasoning_content':'Hm','content':[
              {'type':'thinking','thinking':[{'type':'text','text':'Hm'}]},{'type':'text','text':'Ye'},{'type':'text','text':'s'}],
              'tool_calls':[{'function':{'name':'go','arguments':''}}]}}],
             'usage':{'prompt_tokens':10,'prompt_tokens_details':{'cached_tokens':4},'completion_tokens':2,'total_tokens':17}}""",
            Api.ANTHROPIC, """
            {'stop_reason':'end_turn','content':[{'type':'thinking','thinking':'Hm'},{'type':'text','text':'Yes'},
              {'type':'tool_use','id':'t','name':'go','input':{}}],
             'usage':{'input_tokens':5,'cache_creation_input_tokens':1,'cache_read_input_tokens':4,'output_tokens':7}}""",
            Api.GEMINI, """
            {'candidates':[{'finishReason':'STOP','content':{'parts':[{'thought':true,'text':'Hm'},{'text':'Yes'},
              {'functionCall':{'name':'go'}}]}}],
             'usageMetadata':{'promptTokenCount':10,'cachedContentTokenCount':4,'candidatesTokenCount':2,'thoughtsTokenCount':5}}""");
    private static final String ERROR = """
            {'error':{'code':429,'message':'Limit 10, Requested 5. Try again in 1m2.5s','failed_generation':'x',
              'details':[{'retryDelay':'3s','reason':'R','violations':[{'quotaId':'PerMinute'}]}],
              'metadata':{'raw':'[1]','headers':{'X-RateLimit-Reset':'12'}}}}""";
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "true",
            "-1",
            "1e999999999999",
            "9".repeat(40),
            "''",
            "'\\ud800'",
            "'$1 \\n'",
            "[]",
            "{}",
            "[null]",
            "[[{}]]",
            "{'error':[]}");
    private static final Pattern VALUE = Pattern.compile("(?<=:)('[^']*'|\\d+|\\{[^{}]*}|\\[[^\\[\\]]*])");

    @Test
    void aFloodOfToolCallsIsTooLargeAndStillBilled() {
        String call = "{'function':{'name':'go','arguments':''}}";
        Reply reply =
                classify(Api.OPENAI, 200, BODIES.get(Api.OPENAI).replace(call, (call + ",").repeat(1_000) + call));

        assertThat(reply)
                .extracting(Reply::outcome, Reply::toolCalls, Reply::usage)
                .containsExactly(Outcome.TOO_LARGE, List.of(), new Usage(10, 4, 7));
    }

    @ParameterizedTest
    @EnumSource
    void billsReasoningButDoesNotCountItAsAnswer(Api api) {
        Reply reply = classify(api, 200, BODIES.get(api));

        assertThat(reply)
                .extracting(Reply::outcome, Reply::text, Reply::usage)
                .containsExactly(Outcome.SUCCESS, "Yes", new Usage(10, 4, 7));
        assertThat(reply.toolCalls())
                .extracting(Part.ToolCall::name, Part.ToolCall::arguments)
                .containsExactly(tuple("go", "{}"));
    }

    @ParameterizedTest
    @EnumSource
    void takesNoUnknownFinishForSuccess(Api api) {
        Reply reply = classify(api, 200, BODIES.get(api).replaceAll("'(stop|end_turn|STOP)'", "'bored'"));

        assertThat(reply.outcome()).isEqualTo(Outcome.UNKNOWN_FAILURE);
        assertThat(reply.toolCalls()).isEmpty();
        assertThat(reply.error()).contains("bored");
    }

    @Test
    void separatesCallsThatShareAnId() {
        String call = "{'id':'0','function':{'name':'go'}}";

        Reply reply = classify(
                Api.OPENAI,
                200,
                "{'choices':[{'finish_reason':'tool_calls','message':{'tool_calls':[%s,%s]}}]}".formatted(call, call));

        assertThat(reply.toolCalls()).extracting(Part.ToolCall::id).hasSize(2).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource
    void classifiesAnyMutatedBody(Api api) {
        Classifier classifier = Fixtures.classifier(api);
        int[] statuses = {200, 200, 200, 400, 403, 429, 500};
        for (int seed = 0; seed < 5000; seed++) {
            var random = new SplittableRandom(seed);
            byte[] body = mutate(random.nextInt(3) == 0 ? ERROR : BODIES.get(api), random);

            Reply reply = classifier.classify(
                    statuses[random.nextInt(statuses.length)], MultiMap.caseInsensitiveMultiMap(), body);

            assertThat(reply.error() == null).as("seed %d", seed).isEqualTo(reply.outcome() == Outcome.SUCCESS);
            assertThat(reply.waitMs()).as("seed %d", seed).isNotNegative();
            assertThat(requireNonNullElse(reply.usage(), Usage.NONE).total())
                    .as("seed %d", seed)
                    .isNotNegative();
        }
    }

    /** Swaps values for ones of other types, and now and then damages the bytes as well. */
    private static byte[] mutate(String body, SplittableRandom random) {
        String swapped = body;
        for (int round = 0; round < 3; round++) {
            swapped = VALUE.matcher(swapped)
                    .replaceAll(value -> Matcher.quoteReplacement(
                            random.nextInt(10) == 0
                                    ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
                                    : value.group()));
        }
        byte[] bytes = Fixtures.json(swapped).text().getBytes(UTF_8);
        if (random.nextInt(4) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }
}
