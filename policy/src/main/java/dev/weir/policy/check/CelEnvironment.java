package dev.weir.policy.check;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelListsExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;

/** CEL as Weir sets it up. Loading this class is slow, and happens only when the first expression is compiled. */
final class CelEnvironment {
    private static final CelOptions OPTIONS = CelOptions.current()
            .enablePrattParser(true)
            .maxRegexProgramSize(20_000)
            .build();
    private static final RuleFunctions FUNCTIONS = new RuleFunctions();
    private static final CelListsExtensions LISTS = CelExtensions.lists(
            CelListsExtensions.Function.SLICE,
            CelListsExtensions.Function.FLATTEN,
            CelListsExtensions.Function.REVERSE);

    private static final CelCompiler COMPILER = CelCompilerFactory.standardCelCompilerBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addLibraries(CelExtensions.strings(), CelExtensions.bindings(), CelExtensions.optional(), LISTS)
            .addMacros(CelExtensions.math().macros())
            .addMacros(CelExtensions.lists().macros())
            .addFunctionDeclarations(FUNCTIONS.declarations())
            .build();

    // The newer planner walks a whole list each time an expression mentions it, which is quadratic inside a loop.
    @SuppressWarnings("deprecation")
    private static final CelRuntime RUNTIME = CelRuntimeFactory.legacyCelRuntimeBuilder()
            .setOptions(OPTIONS)
            .setStandardEnvironmentEnabled(false)
            .setStandardFunctions(ExactArithmetic.remainingStandardFunctions())
            .addLibraries(CelExtensions.strings(), CelExtensions.optional(), LISTS)
            .addFunctionBindings(ExactArithmetic.bindings())
            .addFunctionBindings(FUNCTIONS.bindings())
            .build();

    private CelEnvironment() {}

    static CelAbstractSyntaxTree parse(String source) throws CelValidationException {
        return COMPILER.parse(source).getAst();
    }

    static CelAbstractSyntaxTree check(CelAbstractSyntaxTree parsed, String... variables)
            throws CelValidationException {
        CelCompilerBuilder compiler = COMPILER.toCompilerBuilder();
        for (String variable : variables) {
            compiler = compiler.addVar(variable, SimpleType.DYN);
        }
        return compiler.build().check(parsed).getAst();
    }

    static CelRuntime.Program program(CelAbstractSyntaxTree checked) throws CelEvaluationException {
        return RUNTIME.createProgram(checked);
    }
}
