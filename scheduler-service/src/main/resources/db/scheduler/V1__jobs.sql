-- Times are milliseconds since 1970.

CREATE TABLE lease (epoch bigint NOT NULL, holder uuid, expires_at timestamptz NOT NULL);
INSERT INTO lease VALUES (0, NULL, '-infinity');

-- 0 means that a time or an amount is not set.
CREATE TABLE partitions (
  name text PRIMARY KEY,
  nodes text NOT NULL,
  is_default boolean NOT NULL,
  default_seconds bigint NOT NULL,
  max_seconds bigint NOT NULL,
  default_memory_per_cpu_mib bigint NOT NULL
);
INSERT INTO partitions VALUES ('batch', 'ALL', true, 0, 0, 0);

-- Scripts, and allot.internal.v1.Invocation messages, by their SHA-256.
CREATE TABLE contents (hash text PRIMARY KEY, data bytea NOT NULL);

-- The record is an allot.internal.v1.StoredJob. The other columns repeat what jobs are searched by.
CREATE TABLE jobs (
  id bigint PRIMARY KEY,
  owner text NOT NULL,
  request_id text NOT NULL,
  account text NOT NULL,
  partition_name text NOT NULL,
  name text NOT NULL,
  state text NOT NULL,
  submit_millis bigint NOT NULL,
  end_millis bigint,
  record bytea NOT NULL
);
CREATE UNIQUE INDEX jobs_by_request ON jobs (owner, request_id) WHERE request_id <> '';
CREATE INDEX jobs_by_owner ON jobs (owner, id);
CREATE INDEX jobs_by_end ON jobs (end_millis);

-- Every change of a job's state. The id is a watch's cursor.
CREATE TABLE job_changes (
  id bigint PRIMARY KEY,
  job_id bigint NOT NULL,
  owner text NOT NULL,
  state text NOT NULL,
  attempt int NOT NULL,
  millis bigint NOT NULL,
  exit_code int,
  signal int
);
CREATE INDEX job_changes_by_job ON job_changes (job_id, id);

-- allot.internal.v1.Charge messages that the accounting service has not yet confirmed.
CREATE TABLE outbox (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, charge bytea NOT NULL);

CREATE TABLE tokens (
  id uuid PRIMARY KEY,
  subject text NOT NULL,
  role text NOT NULL,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL
);
