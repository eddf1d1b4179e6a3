package dev.weir.connectors.executor;

import dev.weir.policy.protocol.Job;

/** A job as it was read: from which partition, for which request, and how large. */
record Assignment(int partition, String run, Job job, int bytes) {}
