package dev.weir.app.ops;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.weir.ledger.Selection;
import dev.weir.model.FailureReason;
import dev.weir.policy.config.Suggestions;
import dev.weir.policy.config.load.Quantities;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values by which callers select things, whether they come as options or in a query. */
public final class Words {
    private static final Pattern PLACE = Pattern.compile("(\\d{1,9}):(\\d{1,18})");

    private Words() {}

    public static Selection selection(
            List<String> from,
            List<String> to,
            @Nullable String since,
            @Nullable String reason,
            @Nullable String task,
            @Nullable String tenant) {
        var selection = new Selection(
                offsets(from), offsets(to), since(since, Instant.now()), reason(reason), task, tenant, false);
        selection.from().forEach((partition, first) -> {
            if (first > selection.to().getOrDefault(partition, Long.MAX_VALUE)) {
                throw new Refused(Refused.Kind.INVALID, "In partition " + partition + ", from is past to.");
            }
        });
        return selection;
    }

    /** A replay's entries a second. */
    public static double rate(@Nullable Double given) {
        if (given != null && !(given > 0)) {
            throw new Refused(Refused.Kind.INVALID, "The rate must be above 0.");
        }
        return requireNonNullElse(given, Replayer.DEFAULT_RATE);
    }

    /** Each is {@code PARTITION:OFFSET}. */
    private static Map<Integer, Long> offsets(List<String> places) {
        Map<Integer, Long> offsets = new TreeMap<>();
        for (String place : places) {
            Matcher parts = PLACE.matcher(String.valueOf(place).strip());
            if (!parts.matches()) {
                throw new Refused(Refused.Kind.INVALID, "A place in the DLQ is PARTITION:OFFSET, such as 0:120.");
            }
            if (offsets.put(Integer.valueOf(parts.group(1)), Long.valueOf(parts.group(2))) != null) {
                throw new Refused(Refused.Kind.INVALID, "Partition " + parts.group(1) + " is given twice.");
            }
        }
        return offsets;
    }

    /** A time ago such as {@code 2h}, a day in UTC, or an instant. */
    public static @Nullable Instant since(@Nullable String text, Instant now) {
        if (text == null) {
            return null;
        }
        try {
            return Quantities.duration(text)
                    .map(now::minus)
                    .orElseGet(() -> text.contains("T")
                            ? OffsetDateTime.parse(text).toInstant()
                            : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
        } catch (DateTimeException e) {
            throw new Refused(
                    Refused.Kind.INVALID,
                    "since must be a time ago such as 2h, a day such as 2027-01-31, or an instant such as 2027-01-31T08:00:00Z.");
        }
    }

    public static @Nullable FailureReason reason(@Nullable String text) {
        if (text == null) {
            return null;
        }
        Map<String, FailureReason> reasons = Maps.uniqueIndex(List.of(FailureReason.values()), FailureReason::label);
        Set<String> labels = reasons.keySet();
        FailureReason reason = reasons.get(text.toLowerCase(Locale.ROOT));

        if (reason == null) {
            throw new Refused(
                    Refused.Kind.INVALID,
                    "There is no such reason. "
                            + Suggestions.closest(text, labels)
                                    .map(meant -> "Did you mean " + meant + "?")
                                    .orElse("There are: " + String.join(", ", labels) + "."));
        }
        return reason;
    }
}
