package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One run of the validator, bounded in work and memory. A run that cannot finish is an error, never a pass. */
@SuppressWarnings("AvoidCommonTypeNames")
final class SchemaValidation extends ExecutionContext {
    /** Exact arithmetic on a number takes time and memory in proportion to its exponent. */
    private static final int LARGEST_EXPONENT = 1000;

    private static final long BASE_STEPS = 2_000_000;
    private static final long STEPS_PER_VALUE = 200;
    private static final int MOST_KEPT_ERRORS = 100;
    private static final ExecutionConfig WITH_FORMATS = config(true);
    private static final ExecutionConfig WITHOUT_FORMATS = config(false);

    private final WorkLimit limit;

    private SchemaValidation(boolean assertFormats, WorkLimit limit) {
        super(assertFormats ? WITH_FORMATS : WITHOUT_FORMATS);
        this.limit = limit;
    }

    static List<String> errors(Schema schema, JsonNode value, boolean assertFormats) {
        try {
            List<JsonLeaves.Leaf> outOfRange = JsonLeaves.find(value, SchemaValidation::isOutOfRange);
            if (!outOfRange.isEmpty()) {
                return Errors.bounded(outOfRange.stream().map(leaf -> leaf.path() + ": the number is out of range"));
            }
            var run = new SchemaValidation(assertFormats, new WorkLimit(BASE_STEPS + STEPS_PER_VALUE * count(value)));
            SchemaPatterns.within(run.limit, () -> schema.validate(run, value));
            return Errors.bounded(run.getErrors().stream().map(SchemaValidation::describe));
        } catch (WorkLimit.Exceeded e) {
            return List.of("$: checking this value takes too much work; a pattern backtracks or alternatives multiply");
        } catch (StackOverflowError e) {
            return List.of("$: checking this value recurses too deep; the schema may have a $ref cycle");
        } catch (SchemaException | IllegalArgumentException e) {
            return Errors.bounded(Stream.of("$: the schema cannot be applied: " + e.getMessage()));
        }
    }

    /** The validator calls this for every keyword that it applies. */
    @Override
    public void evaluationPathAddLast(String keyword) {
        limit.spend(1);
        super.evaluationPathAddLast(keyword);
    }

    @Override
    public void addError(Error error) {
        if (isFailFast() || getErrors().size() < MOST_KEPT_ERRORS) {
            super.addError(error);
        }
    }

    private static String describe(Error error) {
        return error.getInstanceLocation() + ": " + error.getMessage();
    }

    private static boolean isOutOfRange(JsonNode value) {
        return value.isBigDecimal() && Math.abs((long) value.decimalValue().scale()) > LARGEST_EXPONENT;
    }

    private static long count(JsonNode value) {
        long values = 1;
        for (JsonNode child : value) {
            values += count(child);
        }
        return values;
    }

    private static ExecutionConfig config(boolean assertFormats) {
        return ExecutionConfig.builder()
                .locale(Locale.ENGLISH)
                .formatAssertionsEnabled(assertFormats)
                .build();
    }
}
