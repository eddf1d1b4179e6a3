package dev.weir.policy.alert;

import dev.weir.policy.machine.Stored;

/** A task's requests on one partition since its last report. */
public record Census(Sample sample, long reportAt) implements Stored {}
