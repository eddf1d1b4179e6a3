package dev.weir.bench.harness;

/** A kind of request. */
public record Requests(String task, String tenant, int promptChars) {
    public static Requests of(String task) {
        return new Requests(task, "bench", 40);
    }

    public Requests from(String other) {
        return new Requests(task, other, promptChars);
    }

    public Requests sized(int chars) {
        return new Requests(task, tenant, chars);
    }

    /** Starts with the id, so that no two requests can share a call. */
    public String prompt(String id) {
        return (id + " word".repeat(promptChars / 5 + 1)).substring(0, promptChars);
    }
}
