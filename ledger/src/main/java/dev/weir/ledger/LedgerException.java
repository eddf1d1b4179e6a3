package dev.weir.ledger;

/** The database could not be read or written. */
public final class LedgerException extends RuntimeException {
    LedgerException(Throwable cause) {
        super("The ledger's database failed: " + cause.getMessage(), cause);
    }
}
