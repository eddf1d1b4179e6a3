package dev.weir.client;

/** The request's id is in use for a request with other content. */
public final class DuplicateIdException extends RuntimeException {
    public DuplicateIdException() {
        super("request_id was already used for a different request.");
    }
}
