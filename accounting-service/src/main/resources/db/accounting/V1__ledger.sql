-- What each run held, interval by interval. Rows are only ever added.
-- Times are milliseconds since 1970, so that sums are exact.
CREATE TABLE ledger (
  job bigint NOT NULL,
  attempt int NOT NULL,
  interval_number int NOT NULL,
  user_name text NOT NULL,
  account text NOT NULL,
  partition_name text NOT NULL,
  cpus int NOT NULL,
  memory_mib bigint NOT NULL,
  gpus int NOT NULL,
  other_resources jsonb NOT NULL,
  from_millis bigint NOT NULL,
  to_millis bigint NOT NULL CHECK (to_millis >= from_millis),
  -- -1 gives back time that was charged before the run was known to have ended.
  sign int NOT NULL CHECK (sign IN (1, -1)),
  PRIMARY KEY (job, attempt, interval_number)
);

CREATE INDEX ledger_by_user ON ledger (user_name, to_millis);
CREATE INDEX ledger_by_account ON ledger (account, to_millis);
