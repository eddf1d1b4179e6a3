package dev.weir.bench.agents;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Planner;
import dev.weir.bench.harness.ToolServer;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.model.ToolAction;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Weir promises of agents, each as a pure check that names the breaches in a trace. */
enum Guarantee {
    ONE_ENDING("each request has one final result or one open case") {
        @Override
        Stream<String> breaches(Trace trace) {
            Multiset<String> endings =
                    HashMultiset.create(trace.endings().map(Result::requestId).toList());
            return Sets.union(trace.requests(), endings.elementSet()).stream()
                    .filter(id -> endings.count(id) != (trace.requests().contains(id) ? 1 : 0))
                    .map(id -> id + " has " + endings.count(id) + " endings");
        }

        @Override
        String scope(Trace trace) {
            return count(trace.finals(), "final results") + ", " + count(trace.openCases().stream(), "open cases");
        }
    },

    NO_REPEAT("a tool that is not idempotent is called at most once for a step") {
        @Override
        Stream<String> breaches(Trace trace) {
            return HashMultiset.create(trace.callsTo(Shop.CHARGE)
                            .map(ToolServer.Call::arguments)
                            .toList())
                    .entrySet()
                    .stream()
                    .filter(calls -> calls.getCount() > 1)
                    .map(calls -> calls.getElement() + " was called " + calls.getCount() + " times");
        }

        @Override
        String scope(Trace trace) {
            return count(trace.callsTo(Shop.CHARGE), "calls");
        }
    },

    /** A key that two steps share would make the tool drop the second's effect. */
    ONE_KEY("an idempotent tool sees one key for a step, and for no other") {
        @Override
        Stream<String> breaches(Trace trace) {
            return Stream.concat(
                    ambiguous(trace, ToolServer.Call::arguments, ToolServer.Call::key),
                    ambiguous(trace, ToolServer.Call::key, ToolServer.Call::arguments));
        }

        @Override
        String scope(Trace trace) {
            return count(trace.callsTo(Shop.RESERVE), "calls") + " with "
                    + count(
                            trace.callsTo(Shop.RESERVE)
                                    .map(ToolServer.Call::key)
                                    .distinct(),
                            "keys");
        }

        private static Stream<String> ambiguous(
                Trace trace, Function<ToolServer.Call, Object> one, Function<ToolServer.Call, Object> other) {
            return trace
                    .callsTo(Shop.RESERVE)
                    .collect(Collectors.groupingBy(one, Collectors.mapping(other, Collectors.toSet())))
                    .entrySet()
                    .stream()
                    .filter(entry -> entry.getValue().size() > 1)
                    .map(entry -> entry.getKey() + " came with " + entry.getValue());
        }
    },

    TRUE_ACTIONS("the results' actions agree with the tools' log") {
        @Override
        Stream<String> breaches(Trace trace) {
            Set<ToolServer.Call> received = Set.copyOf(trace.calls());
            // Where a person said that a call took effect, the word is theirs and not Weir's.
            Set<ToolServer.Call> claimed =
                    listed(trace, action -> action.status() == ToolAction.Status.OK && action.approvedBy() == null);
            Set<ToolServer.Call> admitted = listed(trace, action -> action.status() != ToolAction.Status.ERROR);
            return Stream.of(
                            Sets.difference(claimed, received).stream()
                                    .map(call -> call + " is listed as ok, and never came"),
                            Sets.difference(received, admitted).stream()
                                    .map(call -> call + " came, and is listed as neither ok nor unknown"),
                            trace.endings()
                                    .filter(result -> !listsOnlyItsOwn(result))
                                    .map(result -> result.requestId() + " lists another's call"))
                    .flatMap(Function.identity());
        }

        @Override
        String scope(Trace trace) {
            return count(trace.endings().flatMap(result -> result.actions().stream()), "actions") + ", "
                    + count(trace.calls().stream(), "calls");
        }

        private static Set<ToolServer.Call> listed(Trace trace, Predicate<ToolAction> test) {
            return trace.endings()
                    .flatMap(result -> result.actions().stream())
                    .filter(test)
                    .map(action -> new ToolServer.Call(action.tool(), arguments(action), action.idempotencyKey()))
                    .collect(Collectors.toSet());
        }

        private static boolean listsOnlyItsOwn(Result result) {
            return result.actions().stream()
                    .allMatch(action -> arguments(action).request().equals(result.requestId()));
        }

        private static Planner.Arguments arguments(ToolAction action) {
            return requireNonNull(action.arguments()).as(Planner.Arguments.class);
        }
    },

    ONLY_UNKNOWNS("every open case is a side effect with an unknown outcome") {
        private static final Set<FailureReason> UNKNOWN =
                EnumSet.of(FailureReason.LOST, FailureReason.TIMEOUT, FailureReason.PROVIDER_ERROR);

        @Override
        Stream<String> breaches(Trace trace) {
            return trace.openCases().stream()
                    .filter(open -> !UNKNOWN.contains(open.failureReason())
                            || open.actions().stream()
                                    .noneMatch(action ->
                                            action.sideEffects() && action.status() == ToolAction.Status.UNKNOWN))
                    .map(open -> open.requestId() + " waits for " + open.failureReason() + " with " + open.actions());
        }

        @Override
        String scope(Trace trace) {
            return count(trace.openCases().stream(), "open cases");
        }
    };

    private final String statement;

    Guarantee(String statement) {
        this.statement = statement;
    }

    abstract Stream<String> breaches(Trace trace);

    /** How much evidence the check had. */
    abstract String scope(Trace trace);

    Finding check(Trace trace) {
        return Finding.unless(statement, breaches(trace).toList(), scope(trace));
    }

    private static String count(Stream<?> things, String name) {
        return String.format(Locale.ROOT, "%,d %s", things.count(), name);
    }
}
