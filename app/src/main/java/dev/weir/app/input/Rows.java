package dev.weir.app.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a file in one format. */
interface Rows {
    /** Null after the last row. */
    @Nullable
    Row next() throws IOException;
}
