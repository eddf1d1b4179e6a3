package dev.weir.policy.run;

/**
 * The search for one checked answer.
 *
 * @param drafts how many of the models' answers the dossier holds
 */
public record Answer(Call call, int drafts, int corrections) {
    Answer with(Call next) {
        return new Answer(next, drafts, corrections);
    }
}
