package dev.weir.model;

/** How soon a request is served when it has to wait for a model. */
public enum Priority implements Labelled {
    HIGH,
    NORMAL,
    LOW
}
