package dev.weir.policy.request;

import java.util.List;
import java.util.Set;

/** The fields of a request. */
public final class RequestFields {
    /** Those that are text, though a source may give a number for one. */
    static final Set<String> NAMES = Set.of("request_id", "tenant_id", "user_id", "session_id", "prompt_version");

    public static final List<String> ALL = List.of(
            "request_id",
            "task_type",
            "input",
            "messages",
            "tools",
            "tool_choice",
            "tenant_id",
            "user_id",
            "session_id",
            "metadata",
            "priority",
            "risk_level",
            "max_latency_ms",
            "max_cost_usd",
            "max_output_tokens",
            "requires_json",
            "schema",
            "model_profile",
            "prompt_version");

    private RequestFields() {}
}
