package dev.weir.app.demo;

import java.io.IOException;

/** Takes what a demo has to tell. */
@FunctionalInterface
public interface Narrator {
    void tell(String text) throws IOException;
}
