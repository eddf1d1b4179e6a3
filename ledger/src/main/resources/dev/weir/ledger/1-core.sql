-- Times are milliseconds since 1970, money is billionths of a dollar, and JSON is text. An ID is text that sorts by its bytes.

CREATE TABLE topics (topic TEXT PRIMARY KEY, topic_id TEXT NOT NULL, read_at BIGINT NOT NULL);

CREATE TABLE positions (
    topic       TEXT NOT NULL,
    part        INTEGER NOT NULL,
    next_offset BIGINT NOT NULL,
    PRIMARY KEY (topic, part)
);

-- One row: whose ledger this is, and which process keeps it up to date.
CREATE TABLE keeper (one INTEGER PRIMARY KEY, pipeline TEXT NOT NULL, holder TEXT NOT NULL, held_until BIGINT NOT NULL);

CREATE TABLE executions (
    execution_id       ID PRIMARY KEY,
    run_key            TEXT NOT NULL,
    request_id         ID NOT NULL,
    tenant_id          ID,
    user_id            ID,
    session_id         ID,
    task_type          TEXT,
    replay_of          TEXT,
    receipt            TEXT,
    triggered_by       TEXT,
    input_hash         TEXT,
    accepted_at        BIGINT NOT NULL,
    updated_at         BIGINT NOT NULL,
    status             TEXT,
    calling            TEXT,
    planner_model      TEXT,
    reducer_model      TEXT,
    feedback_score     INTEGER,
    feedback_comment   TEXT,
    -- The rest is from its latest result.
    prompt_version     TEXT,
    primary_model      TEXT,
    fallback_model     TEXT,
    fallback_depth     INTEGER,
    tools              TEXT,
    tokens_in          BIGINT,
    tokens_out         BIGINT,
    cost               BIGINT,
    primary_latency_ms BIGINT,
    latency_ms         BIGINT,
    validation_status  TEXT,
    failure_reason     TEXT,
    needed_review      BOOLEAN,
    whole_at           TEXT,
    result             TEXT
);
CREATE INDEX executions_by_request ON executions (request_id);
CREATE INDEX executions_by_tenant ON executions (tenant_id, execution_id) WHERE tenant_id IS NOT NULL;
CREATE INDEX executions_by_user ON executions (user_id, execution_id) WHERE user_id IS NOT NULL;
CREATE INDEX executions_by_session ON executions (session_id, execution_id) WHERE session_id IS NOT NULL;
CREATE INDEX executions_by_status ON executions (status, execution_id) WHERE status <> 'success';

CREATE TABLE attempts (
    execution_id ID NOT NULL,
    event_offset BIGINT NOT NULL,
    ended_at     BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    model        TEXT NOT NULL,
    outcome      TEXT NOT NULL,
    http_status  INTEGER,
    latency_ms   BIGINT NOT NULL,
    errors       TEXT NOT NULL,
    step         TEXT,
    tokens_in    BIGINT,
    tokens_out   BIGINT,
    cost         BIGINT,
    output       TEXT,
    PRIMARY KEY (execution_id, event_offset)
) CLUSTERED;

-- The events that neither of those tables tells of: waits, repeats and decisions.
CREATE TABLE steps (
    execution_id ID NOT NULL,
    event_offset BIGINT NOT NULL,
    happened_at  BIGINT NOT NULL,
    type         TEXT NOT NULL,
    model        TEXT,
    detail       TEXT,
    until_at     BIGINT,
    command_id   TEXT,
    PRIMARY KEY (execution_id, event_offset)
);

-- Sums over a minute, an hour or a day, so that no report reads the rows above.
CREATE TABLE tallies (
    span_ms   BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    task_type TEXT NOT NULL,
    counts    TEXT NOT NULL,
    PRIMARY KEY (span_ms, starts_at, task_type)
);

CREATE TABLE cases (
    case_id    ID PRIMARY KEY,
    run_key    TEXT NOT NULL,
    request_id TEXT NOT NULL,
    tenant_id  TEXT,
    task_type  TEXT,
    reason     TEXT NOT NULL,
    opened_at  BIGINT NOT NULL,
    is_open    BOOLEAN NOT NULL,
    whole_at   TEXT,
    body       TEXT NOT NULL
);
CREATE INDEX open_cases ON cases (case_id, reason, tenant_id, task_type) WHERE is_open;
CREATE INDEX closed_cases ON cases (opened_at) WHERE NOT is_open;

CREATE TABLE dead_letters (
    part         INTEGER NOT NULL,
    dlq_offset   BIGINT NOT NULL,
    execution_id ID NOT NULL,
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
    execution_id ID PRIMARY KEY,
    command_id   TEXT NOT NULL,
    replayed_by  TEXT NOT NULL,
    replayed_at  BIGINT NOT NULL
);
CREATE INDEX replays_by_command ON replays (command_id);
