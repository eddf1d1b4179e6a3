package dev.weir.policy.check;

import static java.util.Objects.requireNonNull;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelStandardFunctions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces CEL's integers and doubles, which neither mix nor hold 0.1, with {@link Decimals}. An expression is rewritten
 * so that its operators are chosen at run time, and there each operator has one overload for all numbers.
 */
@SuppressWarnings("Immutable") // The captured operators are pure, but the JDK's interfaces cannot say so.
final class ExactArithmetic {
    /** A function that shows CEL's own {@code type()} a number that it knows. */
    static final String APPROXIMATE = "@approximate";

    private static final Pattern LITERAL = Pattern.compile("[-\\s]*+(\\d*\\.?\\d+(?:[eE][-+]?\\d+)?)");
    private static final Set<String> TAKE_NUMBERS = Set.of(
            "_+_", "_-_", "_*_", "_/_", "_%_", "-_", "_<_", "_<=_", "_>_", "_>=_", "_==_", "_!=_", "@in", "double",
            "int", "string");
    private static final Pattern REPLACED_OVERLOADS =
            Pattern.compile("(ADD|SUBTRACT|MULTIPLY|DIVIDE|MODULO|NEGATE|LESS|GREATER)_.*(INT64|DOUBLE)|.*_TO_DOUBLE"
                    + "|DOUBLE_TO_(INT64|STRING)|EQUALS|NOT_EQUALS|IN_LIST|CONTAINS_STRING");

    private ExactArithmetic() {}

    static CelAbstractSyntaxTree rewrite(CelAbstractSyntaxTree parsed, String source) {
        CelMutableAst ast = CelMutableAst.fromCelAst(parsed);
        List<CelMutableExpr> nodes = CelNavigableMutableAst.fromAst(ast)
                .getRoot()
                .allNodes()
                .map(CelNavigableMutableExpr::expr)
                .toList();
        var ids = new AtomicLong(
                nodes.stream().mapToLong(CelMutableExpr::id).max().orElseThrow());
        for (CelMutableExpr node : nodes) {
            if (node.getKind() == CelExpr.ExprKind.Kind.CONSTANT
                    && node.constant().getKind() == CelConstant.Kind.DOUBLE_VALUE) {
                int offset = requireNonNull(parsed.getSource().getPositionsMap().get(node.id()));
                String digits = literalAt(source, offset, node.constant().doubleValue());
                CelMutableExpr text = CelMutableExpr.ofConstant(ids.incrementAndGet(), CelConstant.ofValue(digits));
                node.setCall(CelMutableCall.create("dyn", call(ids, "double", text)));
            } else if (node.getKind() == CelExpr.ExprKind.Kind.CALL) {
                String function = node.call().function();
                if (TAKE_NUMBERS.contains(function) || function.equals("type")) {
                    String wrapper = function.equals("type") ? APPROXIMATE : "dyn";
                    node.call()
                            .setArgs(node.call().args().stream()
                                    .map(arg -> call(ids, wrapper, arg))
                                    .toList());
                }
            }
        }
        // The original source keeps the positions that the checker reports.
        return CelAbstractSyntaxTree.newParsedAst(ast.toParsedAst().getExpr(), parsed.getSource());
    }

    private static CelMutableExpr call(AtomicLong ids, String function, CelMutableExpr argument) {
        return CelMutableExpr.ofCall(ids.incrementAndGet(), CelMutableCall.create(function, argument));
    }

    /** The parser has already rounded the literal to a double, so its digits come from the source. */
    private static String literalAt(String source, int codePointOffset, double rounded) {
        Matcher literal =
                LITERAL.matcher(source).region(source.offsetByCodePoints(0, codePointOffset), source.length());
        return literal.lookingAt() ? (rounded < 0 ? "-" : "") + literal.group(1) : Double.toString(rounded);
    }

    /** CEL's standard functions, less those that {@link #bindings} replaces. */
    static CelStandardFunctions remainingStandardFunctions() {
        return CelStandardFunctions.newBuilder()
                .filterFunctions((function, overload) ->
                        !REPLACED_OVERLOADS.matcher(overload.toString()).matches())
                .build();
    }

    /** Bound to the ids under which CEL declares the standard overloads. */
    static List<CelFunctionBinding> bindings() {
        return List.of(
                arithmetic("add_double", BigDecimal::add),
                arithmetic("subtract_double", BigDecimal::subtract),
                arithmetic("multiply_double", BigDecimal::multiply),
                arithmetic("divide_double", Decimals::divide),
                arithmetic("modulo_int64", BigDecimal::remainder),
                comparison("less_double", order -> order < 0),
                comparison("less_equals_double", order -> order <= 0),
                comparison("greater_double", order -> order > 0),
                comparison("greater_equals_double", order -> order >= 0),
                CelFunctionBinding.from(
                        "negate_double",
                        Number.class,
                        n -> Decimals.canonical(Decimals.exact(n).negate())),
                CelFunctionBinding.from("equals", Object.class, Object.class, ExactArithmetic::same),
                CelFunctionBinding.from("not_equals", Object.class, Object.class, (a, b) -> !same(a, b)),
                CelFunctionBinding.from("in_list", Object.class, List.class, (item, list) -> list.contains(item)),
                CelFunctionBinding.from("contains_string", String.class, String.class, TextSearch::contains),
                CelFunctionBinding.from("double_to_double", Number.class, n -> Decimals.canonical(Decimals.exact(n))),
                CelFunctionBinding.from("string_to_double", String.class, Decimals::parse),
                CelFunctionBinding.from(
                        "double_to_string",
                        BigDecimal.class,
                        n -> Decimals.operand(n).toPlainString()),
                CelFunctionBinding.from("double_to_int64", BigDecimal.class, Decimals::truncate));
    }

    private static boolean same(Object left, Object right) {
        return (left instanceof Number && right instanceof Number)
                ? Decimals.compare(left, right) == 0
                : left.equals(right);
    }

    private static CelFunctionBinding arithmetic(String id, BinaryOperator<BigDecimal> operator) {
        return CelFunctionBinding.from(
                id,
                Number.class,
                Number.class,
                (left, right) -> Decimals.canonical(operator.apply(Decimals.operand(left), Decimals.operand(right))));
    }

    private static CelFunctionBinding comparison(String id, IntPredicate holds) {
        return CelFunctionBinding.from(
                id, Number.class, Number.class, (left, right) -> holds.test(Decimals.compare(left, right)));
    }
}
