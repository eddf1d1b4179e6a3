package dev.weir.app.input;

import java.io.IOException;

/** A fault of a whole file, after which none of it can be trusted. The message names the line, the cause and the fix. */
public final class InputException extends IOException {
    InputException(long line, String causeAndFix) {
        super("line " + line + ": " + causeAndFix);
    }

    static InputException notUtf8(long line) {
        return new InputException(
                line, "the file is not UTF-8 text. Save it as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"");
    }
}
