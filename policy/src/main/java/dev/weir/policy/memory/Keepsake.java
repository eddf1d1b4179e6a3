package dev.weir.policy.memory;

/** An answer for the semantic cache. It is given only to questions of the same {@code scope}. */
public record Keepsake(String scope, String question, String stage, String model, String text, long expiresAt) {
    public static final int LONGEST = 32_000;
}
