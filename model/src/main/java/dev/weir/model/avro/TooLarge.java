package dev.weir.model.avro;

/** Data that is sound, and past a limit on its size or depth. */
public final class TooLarge extends IllegalArgumentException {
    TooLarge(String cause) {
        super(cause);
    }
}
