package dev.weir.bench.agents;

import dev.weir.bench.harness.ToolServer;
import dev.weir.model.Result;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What agents leave behind, as an outsider sees it.
 *
 * @param results all that the results topic holds, final or not
 * @param openCases each as its pending result
 * @param calls the tool server's log
 */
record Trace(Set<String> requests, List<Result> results, List<Result> openCases, List<ToolServer.Call> calls) {
    Stream<Result> finals() {
        return results.stream().filter(Result::isFinal);
    }

    /** Where the requests stand now. */
    Stream<Result> endings() {
        return Stream.concat(finals(), openCases.stream());
    }

    Stream<ToolServer.Call> callsTo(String tool) {
        return calls.stream().filter(call -> call.tool().equals(tool));
    }
}
