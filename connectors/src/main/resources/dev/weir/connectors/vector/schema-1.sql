-- Each bytea is a SHA-256 digest, and each text a JSON string, which can hold any character.
-- No query reads "pipeline". It lets an operator delete the rows of one that is gone.

create table weir_vector_versions (
    version    integer primary key,
    applied_at timestamptz not null default now()
);

create table weir_facts (
    pipeline  text not null,
    owner     bytea not null,
    digest    bytea not null,
    session   bytea not null,
    space     bytea not null,
    at        timestamptz not null,
    embedding vector not null,
    fact      text not null,
    primary key (owner, digest)
);
create index on weir_facts (session);

create table weir_answers (
    pipeline   text not null,
    shelf      bytea not null,
    question   bytea not null,
    owner      bytea not null,
    session    bytea not null,
    at         timestamptz not null,
    expires_at timestamptz not null,
    embedding  vector not null,
    stage      text not null,
    model      text not null,
    answer     text not null,
    primary key (shelf, question)
);
create index on weir_answers (shelf, at);
create index on weir_answers (owner);
create index on weir_answers (session);
create index on weir_answers (expires_at);

create table weir_forgotten (
    key bytea primary key,
    at  timestamptz not null
);
create index on weir_forgotten (at);
