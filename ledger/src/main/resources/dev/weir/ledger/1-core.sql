-- Times are milliseconds since 1970, and JSON is text.

CREATE TABLE topics (topic TEXT PRIMARY KEY, topic_id TEXT NOT NULL, read_at BIGINT NOT NULL);

CREATE TABLE positions (
    topic       TEXT NOT NULL,
    part        INTEGER NOT NULL,
    next_offset BIGINT NOT NULL,
    PRIMARY KEY (topic, part)
);

CREATE TABLE executions (
    execution_id TEXT PRIMARY KEY,
    run_key      TEXT NOT NULL,
    request_id   TEXT NOT NULL,
    tenant_id    TEXT,
    task_type    TEXT,
    replay_of    TEXT,
    receipt      TEXT,
    accepted_at  BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    status       TEXT,
    calling      TEXT,
    result       TEXT
);
CREATE INDEX executions_by_request ON executions (request_id);

CREATE TABLE attempts (
    execution_id TEXT NOT NULL,
    event_offset BIGINT NOT NULL,
    ended_at     BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    model        TEXT NOT NULL,
    outcome      TEXT NOT NULL,
    http_status  INTEGER,
    latency_ms   BIGINT NOT NULL,
    errors       TEXT NOT NULL,
    PRIMARY KEY (execution_id, event_offset)
);

-- The events that neither of those tables tells of: waits, repeats and decisions.
CREATE TABLE steps (
    execution_id TEXT NOT NULL,
    event_offset BIGINT NOT NULL,
    happened_at  BIGINT NOT NULL,
    type         TEXT NOT NULL,
    model        TEXT,
    detail       TEXT,
    until_at     BIGINT,
    command_id   TEXT,
    PRIMARY KEY (execution_id, event_offset)
);

CREATE TABLE cases (
    case_id    TEXT PRIMARY KEY,
    run_key    TEXT NOT NULL,
    request_id TEXT NOT NULL,
    tenant_id  TEXT,
    task_type  TEXT,
    reason     TEXT NOT NULL,
    opened_at  BIGINT NOT NULL,
    is_open    BOOLEAN NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX open_cases ON cases (case_id) WHERE is_open;

CREATE TABLE dead_letters (
    part         INTEGER NOT NULL,
    dlq_offset   BIGINT NOT NULL,
    execution_id TEXT NOT NULL,
    request_id   TEXT NOT NULL,
    tenant_id    TEXT,
    task_type    TEXT,
    reason       TEXT NOT NULL,
    model        TEXT,
    error        TEXT,
    failed_at    BIGINT NOT NULL,
    PRIMARY KEY (part, dlq_offset)
);

CREATE TABLE replays (
    execution_id TEXT PRIMARY KEY,
    command_id   TEXT NOT NULL,
    replayed_by  TEXT NOT NULL,
    replayed_at  BIGINT NOT NULL
);
CREATE INDEX replays_by_command ON replays (command_id);
