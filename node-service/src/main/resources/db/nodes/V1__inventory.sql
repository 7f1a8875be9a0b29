CREATE TABLE lease (epoch bigint PRIMARY KEY, holder uuid, expires_at timestamptz NOT NULL, address text);
INSERT INTO lease VALUES (0, NULL, '-infinity');

-- Agents refuse an epoch lower than one that they have seen since the backup.
CREATE PROCEDURE after_restore() LANGUAGE sql SET search_path FROM CURRENT AS $$
  UPDATE lease SET expires_at = '-infinity',
    epoch = greatest(epoch + 1, (extract(epoch FROM now()) * 1000)::bigint);
$$;

-- A row changes when a node's description, drain or verdict does, never for a heartbeat or a job.
CREATE TABLE node (
  name text PRIMARY KEY,
  driver text NOT NULL,
  -- For an agent, the id of its spool.
  identity text NOT NULL,
  boot text NOT NULL,
  cpus int NOT NULL,
  -- 0 when unknown.
  sockets int NOT NULL,
  cores_per_socket int NOT NULL,
  threads_per_core int NOT NULL,
  memory_mib bigint NOT NULL,
  -- 0 when not offered.
  bandwidth_mb bigint NOT NULL,
  cache_ways int NOT NULL,
  cache_enforced boolean NOT NULL,
  gpu_types text[] NOT NULL,
  features text[] NOT NULL,
  weight int NOT NULL,
  enforcement text NOT NULL,
  verdict text NOT NULL CHECK (verdict IN ('NONE', 'TIMED_OUT', 'FENCED')),
  drain_reason text,
  drain_user text,
  -- Milliseconds since 1970.
  drain_millis bigint,
  drain_reboot boolean NOT NULL,
  CHECK (num_nulls(drain_reason, drain_user, drain_millis) IN (0, 3))
);

-- One row, an allot.v1.Topology. An empty one is flat.
CREATE TABLE topology (record bytea NOT NULL);
INSERT INTO topology VALUES ('');

-- The logs of a run's pods, which are deleted when it ends.
CREATE TABLE pod_log (
  job bigint,
  attempt int,
  saved_at timestamptz NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (job, attempt)
);
CREATE INDEX pod_log_by_age ON pod_log (saved_at);

-- An allot.internal.v1.ManagedJob for each job that Allot has submitted to, or found in, another manager.
CREATE TABLE managed_job (key text PRIMARY KEY, manager text NOT NULL, record bytea NOT NULL);

-- The features that a licence server last listed. None is handed out until it answers again.
CREATE TABLE managed_licence (manager text PRIMARY KEY, features text[] NOT NULL);
