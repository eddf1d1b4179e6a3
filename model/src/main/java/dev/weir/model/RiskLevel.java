package dev.weir.model;

/** With {@code HIGH}, only the first stage's answer goes downstream without a review. */
public enum RiskLevel implements Labelled {
    LOW,
    MEDIUM,
    HIGH
}
