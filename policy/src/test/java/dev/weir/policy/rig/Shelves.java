package dev.weir.policy.rig;

import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Judge;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A vector database in which every text of an owner is like every other. */
public final class Shelves {
    public final List<Job.Memorise> stored = new ArrayList<>();
    public int recalls;
    public boolean away;

    RunMessage recall(Job.Recall job, Judge judge, long now) {
        recalls++;
        List<Job.Memorise> own = stored.stream()
                .filter(kept -> Objects.equals(
                                kept.source().userId(), job.asker().userId())
                        && Objects.equals(kept.source().tenantId(), job.asker().tenantId()))
                .toList();
        Draft hit = own.stream()
                .map(Job.Memorise::answer)
                .filter(answer -> answer != null && answer.scope().equals(job.scope()))
                .findFirst()
                .flatMap(answer -> judge.similar(answer.stage(), answer.model(), answer.text()))
                .orElse(null);
        return answer(
                job.id(),
                hit,
                JsonText.of(Json.MAPPER.valueToTree(
                        own.stream().flatMap(kept -> kept.facts().stream()).toList())),
                now);
    }

    RunMessage memorise(Job.Memorise job, long now) {
        if (!away) {
            stored.add(job);
        }
        return answer(job.id(), null, null, now);
    }

    private RunMessage answer(AttemptId id, Draft hit, JsonText facts, long now) {
        return away
                ? RunMessage.Classified.silent(id, Outcome.UNKNOWN_FAILURE, "away", now, Reply.Circumstance.NEVER_SENT)
                : new RunMessage.Classified(
                        id,
                        Outcome.SUCCESS,
                        200,
                        List.of(),
                        hit,
                        facts,
                        new Usage(10, 0, 0),
                        now,
                        5,
                        0,
                        null,
                        Reply.Circumstance.NONE,
                        false);
    }
}
