package dev.weir.policy.config.load;

/** A line of a file, counted from 1. */
record Place(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
