package dev.weir.policy.machine;

/** What machines and executors send each other. */
public interface Message extends Stored {}
