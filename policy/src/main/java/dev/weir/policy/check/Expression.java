package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelKind;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelLateFunctionBindings;
import dev.cel.runtime.CelRuntime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition or a value in CEL over JSON values, with exact decimals and a bound on its work. Thread-safe. */
public final class Expression {
    private static final int CHARACTERS_PER_STEP = 16;
    private static final Pattern ERROR_PREFIX = Pattern.compile("^evaluation error(?: at [^ ]+)?: ");

    /** An expression that came to neither true nor false. The message gives the cause. */
    public static final class Failure extends Exception {
        private Failure(String cause) {
            super(cause, null, false, false);
        }
    }

    private final String source;
    private final CelRuntime.Program program;
    private final Set<String> openedVariables;
    private final Set<String> identifiers;

    private Expression(String source, CelRuntime.Program program, CelAbstractSyntaxTree parsed) {
        this.source = source;
        this.program = program;
        this.openedVariables = openedVariables(parsed);
        this.identifiers =
                nodes(parsed).map(node -> node.identOrDefault().name()).collect(Collectors.toUnmodifiableSet());
    }

    /**
     * Compiles a condition over the named variables.
     *
     * @throws IllegalArgumentException with the position of the first mistake
     */
    public static Expression compile(String source, String... variables) {
        return compile(source, true, variables);
    }

    /** As {@link #compile}, for an expression that may come to any JSON value. */
    public static Expression compileValue(String source, String... variables) {
        return compile(source, false, variables);
    }

    /** Variables for several expressions that run on a stream thread, and so share a small bound on their work. */
    public static Scope scope(Map<String, JsonNode> variables) {
        return new Scope(new Variables(variables::get, Scope.STEPS));
    }

    public static final class Scope {
        private static final long STEPS = 1_000_000;

        private final Variables variables;

        private Scope(Variables variables) {
            this.variables = variables;
        }
    }

    private static Expression compile(String source, boolean isCondition, String... variables) {
        try {
            CelAbstractSyntaxTree parsed = CelEnvironment.parse(source);
            CelAbstractSyntaxTree checked = CelEnvironment.check(ExactArithmetic.rewrite(parsed, source), variables);
            CelKind result = checked.getResultType().kind();
            if (isCondition && result != CelKind.BOOL && result != CelKind.DYN) {
                throw new IllegalArgumentException("at column 1: the expression must be true or false");
            }
            return new Expression(source, CelEnvironment.program(checked), parsed);
        } catch (CelValidationException e) {
            throw new IllegalArgumentException(describe(e.getErrors().getFirst(), variables), e);
        } catch (CelEvaluationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    public String source() {
        return source;
    }

    public boolean test(Map<String, JsonNode> variables) throws Failure {
        return test(new Variables(variables::get));
    }

    boolean test(Variables variables) throws Failure {
        if (evaluate(variables) instanceof Boolean holds) {
            return holds;
        }
        throw new Failure("the result is neither true nor false");
    }

    public JsonNode value(Scope scope) throws Failure {
        try {
            return scope.variables.json(evaluate(scope.variables));
        } catch (WorkLimit.Exceeded | IllegalArgumentException e) {
            throw new Failure(cause(e));
        }
    }

    public boolean mentions(String variable) {
        return identifiers.contains(variable);
    }

    @SuppressWarnings("Immutable") // The binding lives for one evaluation on one thread.
    private Object evaluate(Variables variables) throws Failure {
        var appearsIn = CelLateFunctionBindings.from(
                CelFunctionBinding.from(RuleFunctions.APPEARS_IN, Object.class, Object.class, variables::appearsIn));
        try {
            return program.trace(
                    variables::find,
                    appearsIn,
                    (node, value) -> variables.limit().spend(cost(node, value)));
        } catch (CelEvaluationException e) {
            throw new Failure(cause(e));
        }
    }

    /** Whether the expression takes the variable for an object or a list, so that plain text would not do. */
    boolean reachesInto(String variable) {
        return openedVariables.contains(variable);
    }

    /** Building a string costs by its length, which bounds memory as well as time. */
    private static long cost(CelExpr node, Object value) {
        return value instanceof String text
                        && node.getKind() == CelExpr.ExprKind.Kind.CALL
                        && !node.call().function().equals("dyn")
                ? 1 + text.length() / CHARACTERS_PER_STEP
                : 1;
    }

    private static Set<String> openedVariables(CelAbstractSyntaxTree ast) {
        return nodes(ast)
                .flatMap(node -> openedBy(node).stream())
                .map(operand -> operand.identOrDefault().name())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Stream<CelExpr> nodes(CelAbstractSyntaxTree ast) {
        return CelNavigableAst.fromAst(ast).getRoot().allNodes().map(CelNavigableExpr::expr);
    }

    private static Optional<CelExpr> openedBy(CelExpr node) {
        return switch (node.getKind()) {
            case SELECT -> Optional.of(node.select().operand());
            case COMPREHENSION -> Optional.of(node.comprehension().iterRange());
            case CALL ->
                switch (node.call().function()) {
                    case "_[_]", "_[?_]", "_?._", "sum" ->
                        node.call()
                                .target()
                                .or(() -> node.call().args().stream().findFirst());
                    case "@in" -> Optional.of(node.call().args().get(1));
                    default -> Optional.empty();
                };
            default -> Optional.empty();
        };
    }

    private static String describe(CelIssue issue, String... variables) {
        int line = issue.getSourceLocation().getLine();
        String place = (line > 1 ? "line " + line + ", " : "") + "column "
                + Math.max(1, issue.getSourceLocation().getColumn() + 1);
        String problem = issue.getMessage().replace(" (in container '')", "").replaceFirst(" expecting \\{.*", "");
        String hint =
                problem.startsWith("undeclared") ? " (the variables are " + String.join(", ", variables) + ")" : "";
        return "at " + place + ": " + problem + hint;
    }

    private static String cause(Throwable fault) {
        Throwable inner = fault.getCause();
        if (inner != null && inner.getMessage() != null) {
            return cause(inner);
        }
        return ERROR_PREFIX
                .matcher(String.valueOf(fault.getMessage()))
                .replaceFirst("")
                .replaceFirst(
                        "No matching overload for function '_?(.+?)_?'.*", "'$1' cannot take values of these types");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expression that && source.equals(that.source);
    }

    @Override
    public int hashCode() {
        return source.hashCode();
    }

    @Override
    public String toString() {
        return source;
    }
}
