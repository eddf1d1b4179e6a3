package dev.weir.policy.check;

import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Weir's own functions, and those of CEL's math and list extensions that have to know about {@link Decimals}. */
@SuppressWarnings("Immutable") // The captured functions are pure, but the JDK's interfaces cannot say so.
final class RuleFunctions {
    static final String APPEARS_IN = "appears_in";

    private static final long LONGEST_RANGE = 1_000_000;

    private final List<CelFunctionDecl> declarations = new ArrayList<>();
    private final List<CelFunctionBinding> bindings = new ArrayList<>();

    RuleFunctions() {
        decimal("abs", BigDecimal::abs);
        decimal("math.abs", BigDecimal::abs);
        decimal("math.sign", number -> BigDecimal.valueOf(number.signum()));
        decimal("math.ceil", number -> number.setScale(0, RoundingMode.CEILING));
        decimal("math.floor", number -> number.setScale(0, RoundingMode.FLOOR));
        decimal("math.round", number -> number.setScale(0, RoundingMode.HALF_UP));
        decimal("math.trunc", number -> number.setScale(0, RoundingMode.DOWN));
        decimal("math.sqrt", Decimals::squareRoot);
        global("math.isNaN", 1, args -> !(args[0] instanceof Number));
        global("math.isInf", 1, args -> false);
        global("math.isFinite", 1, args -> args[0] instanceof Number);
        for (int arity = 1; arity <= 2; arity++) {
            // The macros math.greatest and math.least expand to these, with a list if there are more arguments.
            global("math.@max", arity, args -> Collections.max(operands(args), Decimals::compare));
            global("math.@min", arity, args -> Collections.min(operands(args), Decimals::compare));
        }
        global("sum", 1, args -> Decimals.sum(list(args[0])));
        method("sum", Decimals::sum);
        method("distinct", items -> List.copyOf(new LinkedHashSet<>(items)));
        method("sort", items -> items.stream().sorted(RuleFunctions::order).toList());
        global("lists.range", 1, args -> range(Decimals.operand(args[0]).longValueExact()));
        global(ExactArithmetic.APPROXIMATE, 1, args -> args[0] instanceof BigDecimal n ? n.doubleValue() : args[0]);
        // Bound anew for each evaluation, which keeps the prepared source between calls.
        declare(APPEARS_IN, CelOverloadDecl.newGlobalOverload(APPEARS_IN, SimpleType.BOOL, anything(2)));
        // The macro sortBy expands to this.
        declare("@sortByAssociatedKeys", CelOverloadDecl.newMemberOverload("list.sortBy", SimpleType.DYN, anything(2)));
        bindings.add(CelFunctionBinding.from("list.sortBy", List.class, List.class, RuleFunctions::sortBy));
    }

    List<CelFunctionDecl> declarations() {
        return List.copyOf(declarations);
    }

    List<CelFunctionBinding> bindings() {
        return List.copyOf(bindings);
    }

    private void decimal(String name, UnaryOperator<BigDecimal> function) {
        global(name, 1, args -> Decimals.canonical(function.apply(Decimals.operand(args[0]))));
    }

    private void global(String name, int arity, CelFunctionOverload function) {
        String id = name + "/" + arity;
        declare(name, CelOverloadDecl.newGlobalOverload(id, SimpleType.DYN, anything(arity)));
        bindings.add(CelFunctionBinding.from(id, Collections.<Class<?>>nCopies(arity, Object.class), function));
    }

    private void method(String name, Function<List<?>, Object> function) {
        String id = "list." + name;
        declare(name, CelOverloadDecl.newMemberOverload(id, SimpleType.DYN, anything(1)));
        bindings.add(CelFunctionBinding.from(id, Object.class, target -> function.apply(list(target))));
    }

    private void declare(String name, CelOverloadDecl overload) {
        declarations.add(CelFunctionDecl.newFunctionDeclaration(name, overload));
    }

    private static List<CelType> anything(int arity) {
        return Collections.nCopies(arity, SimpleType.DYN);
    }

    private static List<?> operands(Object[] args) {
        List<?> operands = args.length == 1 && args[0] instanceof List<?> list ? list : List.of(args);
        if (operands.isEmpty()) {
            throw new IllegalArgumentException("the list is empty");
        }
        return operands;
    }

    private static List<?> list(Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw new IllegalArgumentException(Errors.shorten(String.valueOf(value), 40) + " is not a list");
    }

    @SuppressWarnings("unchecked") // Two values of one comparable class can be compared with each other.
    private static int order(Object left, Object right) {
        return left instanceof Comparable<?> && left.getClass() == right.getClass()
                ? ((Comparable<Object>) left).compareTo(right)
                : Decimals.compare(left, right);
    }

    private static List<?> sortBy(List<?> items, List<?> keys) {
        return IntStream.range(0, items.size())
                .boxed()
                .sorted((i, j) -> order(keys.get(i), keys.get(j)))
                .map(items::get)
                .toList();
    }

    private static List<Long> range(long end) {
        if (end > LONGEST_RANGE) {
            throw new IllegalArgumentException("a range may have at most " + LONGEST_RANGE + " items");
        }
        return LongStream.range(0, end).boxed().toList();
    }
}
