-- Times are milliseconds since 1970.

CREATE TABLE lease (epoch bigint PRIMARY KEY, holder uuid, expires_at timestamptz NOT NULL, address text);
INSERT INTO lease VALUES (0, NULL, '-infinity');

-- An allot.internal.v1.StoredPolicy. There is no row until the site first changes its policy.
CREATE TABLE policy (sole boolean PRIMARY KEY DEFAULT true CHECK (sole), record bytea NOT NULL);

-- The allot.internal.v1.AccountTree that accounting last gave, for a new leader to start from.
CREATE TABLE accounts (
  sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
  version bigint NOT NULL,
  record bytea NOT NULL
);

-- Scripts, and allot.internal.v1.Invocation messages, by their SHA-256.
CREATE TABLE contents (hash text PRIMARY KEY, data bytea NOT NULL);

-- The record is an allot.internal.v1.StoredJob. The other columns repeat what jobs are searched by.
CREATE TABLE jobs (
  id bigint PRIMARY KEY,
  owner text NOT NULL,
  request_id text NOT NULL,
  account text NOT NULL,
  -- The one that it runs or ran in, or all that it waits in.
  partitions varchar[] NOT NULL,
  qos text NOT NULL,
  reservation text NOT NULL,
  name text NOT NULL,
  state text NOT NULL,
  submit_millis bigint NOT NULL,
  end_millis bigint,
  -- Set for a task of an array.
  array_id bigint,
  array_index int,
  record bytea NOT NULL
);
CREATE UNIQUE INDEX jobs_by_request ON jobs (owner, request_id) WHERE request_id <> '';
CREATE INDEX jobs_by_owner ON jobs (owner, id);
CREATE INDEX jobs_by_end ON jobs (end_millis);
CREATE UNIQUE INDEX jobs_by_task ON jobs (array_id, array_index) WHERE array_id IS NOT NULL;

-- The jobs that each recent commit changed, by which a standby keeps its copy of the queue.
CREATE TABLE commits (number bigint PRIMARY KEY, millis bigint NOT NULL, job_ids bigint[] NOT NULL);
INSERT INTO commits VALUES (0, 0, '{}');

-- No new job gets an id up to spent_ids. While restored is set, a new leader holds all waiting jobs.
CREATE TABLE queue (spent_ids bigint NOT NULL, restored boolean NOT NULL);
INSERT INTO queue VALUES (0, false);

-- Nodes remember epochs and job ids from after the backup, so none of those may be used again.
CREATE PROCEDURE after_restore(skipped_ids bigint DEFAULT 10000000)
LANGUAGE sql SET search_path FROM CURRENT AS $$
  UPDATE lease SET expires_at = '-infinity',
    epoch = greatest(epoch + 1, (extract(epoch FROM now()) * 1000)::bigint);
  UPDATE queue SET restored = true,
    spent_ids = greatest(spent_ids, (SELECT max(id) FROM jobs)) + skipped_ids;
$$;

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

-- The last of job_changes that mail, or the webhook, has dealt with.
CREATE TABLE notices (channel text PRIMARY KEY, last_change bigint NOT NULL);

-- allot.v1.User messages.
CREATE TABLE users (name text COLLATE "C" PRIMARY KEY, record bytea NOT NULL);

-- Settings that only one caller may change.
CREATE TABLE claims (
  kind text NOT NULL,
  name text NOT NULL,
  holder text NOT NULL,
  source text NOT NULL,
  members boolean NOT NULL,
  PRIMARY KEY (kind, name)
);

-- allot.v1.Profile messages.
CREATE TABLE profiles (
  owner text NOT NULL,
  program text COLLATE "C" NOT NULL,
  tasks int NOT NULL,
  cpus_per_task int NOT NULL,
  -- Whether its owner imported it or made a profiling run. The others give way when room runs out.
  asked_for boolean NOT NULL,
  changed_at timestamptz NOT NULL,
  record bytea NOT NULL,
  PRIMARY KEY (owner, program, tasks, cpus_per_task)
);

-- The last of job_changes that profiles have learnt from. Whoever changes a profile locks this row.
CREATE TABLE profiles_learnt (last_change bigint NOT NULL);
INSERT INTO profiles_learnt VALUES (0);
