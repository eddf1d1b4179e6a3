package dev.weir.bench.harness;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.util.List;
import java.util.Locale;

/** One thing that a drill must show, and what it did show. */
public record Finding(String target, boolean passed, String measured) {
    @FormatMethod
    public static Finding of(String target, boolean passed, @FormatString String format, Object... figures) {
        return new Finding(target, passed, String.format(Locale.ROOT, format, figures));
    }

    /** Passes if there is no breach. {@code scope} tells how much evidence the check had. */
    public static Finding unless(String target, List<String> breaches, String scope) {
        return breaches.isEmpty()
                ? new Finding(target, true, scope)
                : of(target, false, "%,d breaches: %s; %s", breaches.size(), breaches.getFirst(), scope);
    }

    public Finding during(String phase) {
        return new Finding(phase + ": " + target, passed, measured);
    }
}
