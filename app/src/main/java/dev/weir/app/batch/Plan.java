package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.weir.app.input.Row;
import dev.weir.app.input.RowReader;
import dev.weir.app.runtime.DataDir;
import dev.weir.model.FailureReason;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Submit;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Intake;
import dev.weir.policy.run.Ending;
import dev.weir.policy.run.Execution;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Every row of a file, read and checked before anything is paid for. */
public final class Plan implements AutoCloseable {
    private final Config config;
    private final Intake intake;
    private final Shelf shelf;
    private long size;

    /**
     * One row. One that cannot be worked has a {@code failure} and no identity.
     *
     * @param identity a digest of its content and its task's definition, and of nothing that says where it stands
     * @param repeat whether an earlier row of the file is the same request
     */
    record Entry(
            String requestId,
            @Nullable String tenantId,
            @Nullable String session,
            @Nullable String task,
            @Nullable String identity,
            boolean repeat,
            @Nullable Shape shape,
            @Nullable Result failure) {}

    /** What an estimate needs to know of a row. */
    record Shape(@Nullable String route, @Nullable String startAt, int promptTokens) {}

    private record FirstUse(long line, String identity) {}

    public Plan(Config config, DataDir dataDir) {
        this.config = config;
        this.intake = new Intake(config);
        this.shelf = new Shelf(dataDir.resolve("plan"), true);
    }

    public void read(RowReader rows, long limit) throws IOException {
        for (Row row; size < limit && (row = rows.next()) != null; size++) {
            shelf.putJson("entry/" + Rows.ordered(size), plan(row));
        }
    }

    public long size() {
        return size;
    }

    Entry entry(long index) {
        return requireNonNull(shelf.get("entry/" + Rows.ordered(index), Entry.class));
    }

    byte[] request(long index) {
        return requireNonNull(shelf.get("request/" + Rows.ordered(index)));
    }

    @Nullable
    Long indexOf(String identity) {
        return shelf.get("identity/" + identity, Long.class);
    }

    @Override
    public void close() {
        shelf.close();
    }

    private Entry plan(Row row) {
        String fallbackId = requireNonNullElse(row.requestId(), "row-" + (size + 1));
        var origin = new Origin("", 0, size, 0, null, List.of(Intake.defaultId(fallbackId)));
        Submit submit = intake.admit(origin, row.request(), 0).submit();
        RunMessage.Refusal refusal = submit.refusal();
        if (row.problem() != null) {
            return failed(submit, row, requireNonNull(row.reason()), row.problem());
        }
        if (refusal != null) {
            return failed(submit, row, refusal.reason(), refusal.message());
        }
        Terms terms = submit.terms();
        String content = requireNonNull(config.tasks().get(terms.taskType())).definition() + terms.contentHash();
        boolean named = row.requestId() != null || !terms.requestId().equals(fallbackId);
        String identity = digest(content + (named ? "id " + terms.requestId() : "copy " + copyNumber(content)));
        String idKey = "id/" + RequestKey.of(terms.tenantId(), terms.requestId());
        FirstUse first = named ? shelf.get(idKey, FirstUse.class) : null;
        if (first != null && !first.identity().equals(identity)) {
            String problem = "request_id is already used on line " + first.line() + " for a different request.";
            return failed(submit, row, FailureReason.DUPLICATE_ID, problem);
        }
        if (first == null) {
            if (named) {
                shelf.putJson(idKey, new FirstUse(row.line(), identity));
            }
            shelf.putJson("identity/" + identity, size);
            shelf.put("request/" + Rows.ordered(size), requireNonNull(row.request()));
        }
        return new Entry(
                terms.requestId(),
                terms.tenantId(),
                config.orderedSession(terms),
                terms.taskType(),
                identity,
                first != null,
                new Shape(terms.route(), terms.modelProfile(), terms.promptTokens()),
                null);
    }

    /** Equal rows with no id are separate requests, told apart by their order among themselves. */
    private long copyNumber(String content) {
        long number = requireNonNullElse(shelf.get("copies/" + content, Long.class), 0L);
        shelf.putJson("copies/" + content, number + 1);
        return number;
    }

    private static Entry failed(Submit submit, Row row, FailureReason reason, String problem) {
        var execution = Execution.of(UUID.randomUUID().toString(), submit);
        Result result = Ending.failure(reason, "line " + row.line() + ": " + problem)
                .untried(execution, submit.payload().metadata());
        return new Entry(result.requestId(), result.tenantId(), null, result.taskType(), null, false, null, result);
    }

    private static String digest(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
    }
}
