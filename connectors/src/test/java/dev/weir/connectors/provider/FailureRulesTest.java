package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.classify;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.RateLimits.Bucket;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Reply.Circumstance;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | CONTEXT_OVERFLOW | Your input exceeds the context window.
            400 | CONTEXT_OVERFLOW | Prompt has 9000 tokens, too large for model with 8192 maximum context length
            400 | CONTEXT_OVERFLOW | input length and `max_tokens` exceed context limit: 190 + 20 > 200
            400 | CONTEXT_OVERFLOW | Input is too long for this model
            500 | CONTEXT_OVERFLOW | Context size has been exceeded.
            429 | CONTEXT_OVERFLOW | Tokens per minute: Limit 6,000, Requested 6,001
            400 | BAD_REQUEST | `max_tokens` must be at most 8192, which is less than the context window
            400 | BAD_REQUEST | Field 'the prompt is too long' has a wrong type
            400 | BAD_REQUEST | The thinking budget exceeded its range
            400 | BAD_REQUEST | Parameter 'top_k' is not supported with this model
            400 | SAFETY_REFUSAL | The output was stopped by a content filtering policy
            403 | SAFETY_REFUSAL | This model requires moderation, and the text was flagged
            400 | QUOTA | You have reached the API usage limits that you set.
            403 | QUOTA | The team has used all available credits
            429 | QUOTA | Rate limit exceeded: free-models-per-day
            429 | QUOTA | The project is over its spending cap
            429 | QUOTA | Quota exceeded for requests per minute, limit: 0
            429 | RATE_LIMIT | Over 20 requests per minute. Add credits to raise your usage limit.
            429 | RATE_LIMIT | Limit 100, Used 90, Requested 20
            400 | AUTH | Your API key has expired
            403 | AUTH | This region is not served
            400 | MODEL_UNAVAILABLE | The model `old-7b` has been retired
            400 | MODEL_UNAVAILABLE | acme/x is not a valid model ID
            500 | INVALID_TOOL_CALL | Failed to parse tool call arguments
            500 | PROVIDER_ERROR | context deadline exceeded in the billing limit service
            504 | TIMEOUT | The prompt is too long in coming
            """)
    void readsTheMessageInAnyEnvelope(int status, Outcome outcome, String message) {
        String text = message.replace("'", "\\u0027");
        for (String envelope : List.of(
                "{'error':{'message':'%s'}}",
                "[{'error':{'message':'%s'}}]",
                "{'error':'%s'}",
                "{'detail':'%s'}",
                "{'object':'error','message':'%s'}")) {
            assertThat(classify(Api.OPENAI, status, envelope.formatted(text)).outcome())
                    .as(envelope)
                    .isEqualTo(outcome);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | BAD_REQUEST | {'error':{'code':'unknown_parameter','message':'no field content policy'}}
            400 | INVALID_OUTPUT | {'error':{'code':'json_validate_failed','failed_generation':'prompt is too long'}}
            400 | CONTEXT_OVERFLOW | {'error':{'message':'Upstream','metadata':{'raw':'{\\'error\\':{\\'code\\':\\'context_length_exceeded\\'}}'}}}
            422 | BAD_REQUEST | {'detail':[{'loc':['body','x'],'msg':'wrong type','input':'insufficient credits'}]}
            429 | QUOTA | {'error':{'code':'project_spend_limit_exceeded'}}
            429 | RATE_LIMIT | {'error':{'status':'RESOURCE_EXHAUSTED','message':'You exceeded your current quota'}}
            401 | AUTH | {'error':{'type':'insufficient_quota'}}
            200 | RATE_LIMIT | {'error':{'code':429}}
            200 | QUOTA | {'error':{'code':'insufficient_quota'}}
            200 | TIMEOUT | {'choices':[{'error':{'code':504},'message':{'content':'Half'},'finish_reason':'stop'}]}
            """)
    void trustsCodesBeforeWords(int status, Outcome outcome, String body) {
        assertThat(classify(Api.OPENAI, status, body).outcome()).isEqualTo(outcome);
    }

    @Test
    void letsTheProviderSayWhetherAnUnclearErrorIsWorthRetrying() {
        assertThat(classify(Api.ANTHROPIC, 400, "", "x-should-retry: true").outcome())
                .isEqualTo(Outcome.PROVIDER_ERROR);
        assertThat(classify(Api.ANTHROPIC, 409, "", "x-should-retry: false").outcome())
                .isEqualTo(Outcome.BAD_REQUEST);
    }

    @ParameterizedTest
    @CsvSource({
        "This response_format type is unavailable, SCHEMA_REFUSED",
        "The compiled grammar is too large, SCHEMA_REFUSED",
        "Invalid schema for function add, NONE",
        "temperature is out of range, NONE"
    })
    void noticesARefusedSchema(String message, Circumstance circumstance) {
        assertThat(classify(Api.OPENAI, 400, message).circumstance()).isEqualTo(circumstance);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            250 | retry-after-ms: 250 | try again in 9s
            1500 | retry-after: 1.5 | try again in 9s
            42000 | retry-after: Mon, 06 May 2030 07:00:42 GMT | slow down
            9000 | retry-after: -4 | Try again in 9s.
            4500 | a: b | {'error':{'message':'retry in 9s','details':[{'retryDelay':'4.5s'}]}}
            2500 | a: b | {'retry_after':2.5}
            3723500 | a: b | Try again in 1h2m3.5s.
            90000 | a: b | Please wait 1 minute and 30 seconds before retrying
            0 | a: b | try again in 3 different ways
            2678400000 | retry-after: 99999999999999999999999 | slow down
            """)
    void readsEachWayOfSayingWait(long waitMs, String header, String body) {
        assertThat(classify(Api.OPENAI, 429, body, header).waitMs()).isEqualTo(waitMs);
    }

    @Test
    void waitsOnlyForAnExhaustedLimit() {
        String[] headers = {
            "x-ratelimit-limit-requests: 50", "x-ratelimit-remaining-requests: 7", "x-ratelimit-reset-requests: 2m3s",
            "x-ratelimit-limit-tokens: 900", "x-ratelimit-remaining-tokens: 0", "x-ratelimit-reset-tokens: 80ms"
        };

        Reply limited = classify(Api.OPENAI, 429, "", headers);

        assertThat(limited.waitMs()).isEqualTo(80);
        assertThat(limited.rateLimits()).isEqualTo(new RateLimits(new Bucket(50, 7, 123_000), new Bucket(900, 0, 80)));
        assertThat(classify(Api.OPENAI, 400, "", headers).waitMs()).isZero();
    }

    @Test
    void measuresAnInstantByTheProvidersClockIfItShowsOne() {
        Reply anthropic = classify(
                Api.ANTHROPIC,
                429,
                "",
                "date: Mon, 06 May 2030 08:00:00 GMT",
                "anthropic-ratelimit-output-tokens-remaining: 0",
                "anthropic-ratelimit-output-tokens-reset: 2030-05-06T08:00:05Z");
        Reply openRouter = classify(
                Api.OPENAI,
                429,
                "{'error':{'metadata':{'headers':{'X-RateLimit-Remaining':'0','X-RateLimit-Reset':'%d'}}}}"
                        .formatted(Fixtures.CLOCK.millis() + 6000));

        assertThat(anthropic.waitMs()).isEqualTo(5000);
        assertThat(openRouter.waitMs()).isEqualTo(6000);
    }
}
