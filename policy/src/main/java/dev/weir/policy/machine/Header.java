package dev.weir.policy.machine;

/** A Kafka record header. */
public record Header(String name, byte[] value) {}
