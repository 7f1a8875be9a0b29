-- What each run held, interval by interval. Rows are never removed, and only a refund marks one.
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
  qos text NOT NULL,
  ranking text NOT NULL CHECK (ranking IN ('CPU', 'GPU')),
  equivalents float8 NOT NULL,
  usage_factor float8 NOT NULL,
  refunded boolean NOT NULL DEFAULT false,
  PRIMARY KEY (job, attempt, interval_number)
);

CREATE INDEX ledger_by_user ON ledger (user_name, to_millis);
CREATE INDEX ledger_by_account ON ledger (account, to_millis);

-- Decayed usage in equivalent seconds, as of at_millis. Time before since_millis no longer counts.
CREATE TABLE recent_usage (
  account text NOT NULL,
  user_name text NOT NULL,
  ranking text NOT NULL,
  seconds float8 NOT NULL,
  at_millis bigint NOT NULL,
  since_millis bigint NOT NULL,
  PRIMARY KEY (account, user_name, ranking)
);

-- The ledger and the refunds in equivalent seconds, by day in the programme's time zone.
CREATE TABLE daily_usage (
  account text NOT NULL,
  day date NOT NULL,
  user_name text NOT NULL,
  ranking text NOT NULL,
  charged float8 NOT NULL,
  refunded float8 NOT NULL,
  -- The part of the day within which it was used.
  from_millis bigint NOT NULL,
  to_millis bigint NOT NULL,
  PRIMARY KEY (account, day, user_name, ranking)
);
CREATE INDEX daily_usage_by_day ON daily_usage (day);

-- Both records are allot.v1.Refund messages: as it was asked for, and as it was made.
CREATE TABLE refunds (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  request_id text UNIQUE,
  asked bytea NOT NULL,
  made bytea NOT NULL
);

-- The equivalents that a refund gave back, and for which time.
CREATE TABLE refund_spans (
  refund bigint NOT NULL REFERENCES refunds,
  account text NOT NULL,
  user_name text NOT NULL,
  ranking text NOT NULL,
  from_millis bigint NOT NULL,
  to_millis bigint NOT NULL,
  rate float8 NOT NULL
);
