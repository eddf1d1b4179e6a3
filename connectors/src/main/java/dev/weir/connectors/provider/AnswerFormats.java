package dev.weir.connectors.provider;

import dev.weir.model.JsonText;
import dev.weir.policy.config.Provider;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Chooses each call's answer format, and remembers the work that a schema took. Thread-safe. */
final class AnswerFormats {
    /** Requests can bring their own schemas, so there is no end to them. */
    private static final long MAX_CACHED_CHARS = 4 << 20;

    private static final int CHARS_PER_ENTRY = 256;

    private record Key(SchemaSupport support, JsonText schema) {}

    private final Map<Key, AnswerFormat> cache = new ConcurrentHashMap<>();
    private final AtomicLong cachedChars = new AtomicLong();

    AnswerFormat of(Invocation invocation, RequestWriter dialect) {
        JsonText schema = invocation.conversation().schema();
        if (schema == null && !invocation.conversation().json()) {
            return AnswerFormat.TEXT;
        }
        boolean promptOnly = invocation.schemaInPrompt()
                || invocation.model().provider().structuredOutput() == Provider.StructuredOutput.PROMPT;
        SchemaSupport support = promptOnly ? SchemaSupport.NONE : dialect.schemaSupport(invocation);
        return schema == null ? support.formatForAnyJson() : cached(new Key(support, schema));
    }

    private AnswerFormat cached(Key key) {
        AnswerFormat format = cache.get(key);
        if (format == null) {
            format = key.support().formatFor(key.schema());
            cache.put(key, format);
            // Starting afresh costs each schema in use one more miss, and spares every hit a lock.
            if (cachedChars.addAndGet((long) key.schema().text().length() + CHARS_PER_ENTRY) > MAX_CACHED_CHARS) {
                cachedChars.set(0);
                cache.clear();
            }
        }
        return format;
    }
}
