package dev.weir.model;

import org.jspecify.annotations.Nullable;

/** The key under which the pipeline knows a tenant's request. */
public final class RequestKey {
    /** No id, tenant or other name may hold a control character. */
    private static final char SEPARATOR = '\u001f';

    private RequestKey() {}

    public static String of(@Nullable String tenantId, String requestId) {
        return tenantId == null ? requestId : requestId + SEPARATOR + tenantId;
    }

    public static @Nullable String tenantOf(String key) {
        int start = key.indexOf(SEPARATOR);
        return start < 0 ? null : key.substring(start + 1);
    }

    /** The part of any key that picks its partition. For a request it is the id, which producers often key by. */
    public static String placing(String key) {
        int end = key.indexOf(SEPARATOR);
        return end < 0 ? key : key.substring(0, end);
    }
}
