-- A row of the ledger becomes a stretch: any number of a run's intervals that follow each other at
-- one price. The rows of single intervals are folded, which changes no sum.
LOCK TABLE ledger;

CREATE TEMPORARY TABLE stretches ON COMMIT DROP AS
WITH marked AS (
  SELECT *,
    (sign = 1 AND lag(sign) OVER run = 1
      AND interval_number = lag(interval_number) OVER run + 1
      AND from_millis = lag(to_millis) OVER run) IS NOT TRUE AS begins
  FROM ledger
  WINDOW run AS (PARTITION BY job, attempt ORDER BY interval_number)),
numbered AS (
  -- The two counts drift apart wherever anything but the time changes.
  SELECT *,
    count(*) FILTER (WHERE begins) OVER (PARTITION BY job, attempt ORDER BY interval_number) AS unbroken,
    interval_number - row_number() OVER (
      PARTITION BY job, attempt, user_name, account, partition_name, cpus, memory_mib, gpus,
        other_resources, qos, ranking, equivalents, usage_factor, refunded
      ORDER BY interval_number) AS alike
  FROM marked)
SELECT job, attempt, min(interval_number) AS interval_number, user_name, account, partition_name,
  cpus, memory_mib, gpus, other_resources, min(from_millis) AS from_millis,
  max(to_millis) AS to_millis, sign, qos, ranking, equivalents, usage_factor, refunded,
  count(*) AS intervals
FROM numbered
GROUP BY job, attempt, unbroken, alike, user_name, account, partition_name, cpus, memory_mib, gpus,
  other_resources, sign, qos, ranking, equivalents, usage_factor, refunded;

TRUNCATE ledger;

ALTER TABLE ledger
  -- How many intervals it covers, from interval_number on.
  ADD COLUMN intervals int NOT NULL DEFAULT 1 CHECK (intervals > 0),
  -- Whether it held GPUs that have no RGU value. Its equivalents leave them out until they have.
  ADD COLUMN unpriced boolean NOT NULL DEFAULT false,
  -- Indexes have this in place of to_millis, so that a growing stretch touches them once a day.
  ADD COLUMN to_day int GENERATED ALWAYS AS (to_millis / 86400000) STORED,
  -- What it counts as in the ranks, if that is not its equivalents.
  ADD COLUMN weight float8;

INSERT INTO ledger (job, attempt, interval_number, user_name, account, partition_name, cpus,
  memory_mib, gpus, other_resources, from_millis, to_millis, sign, qos, ranking, equivalents,
  usage_factor, refunded, intervals)
SELECT * FROM stretches ORDER BY to_millis;

DROP INDEX ledger_by_user, ledger_by_account;
CREATE INDEX ledger_by_user ON ledger (user_name, to_day);
CREATE INDEX ledger_by_account ON ledger (account, to_day);
CREATE INDEX ledger_by_day ON ledger (to_day);
CREATE INDEX ledger_unpriced ON ledger (account) WHERE unpriced;

-- The primary key has only a stretch's first interval. During a rolling upgrade, this keeps a replica
-- that still relies on that key from charging the others again.
CREATE FUNCTION skip_covered_interval() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
BEGIN
  RETURN CASE WHEN EXISTS (
    SELECT FROM ledger
    WHERE job = NEW.job AND attempt = NEW.attempt AND interval_number < NEW.interval_number
      AND interval_number + intervals > NEW.interval_number) THEN NULL ELSE NEW END;
END $$;

CREATE TRIGGER intervals_count_once BEFORE INSERT ON ledger
FOR EACH ROW EXECUTE FUNCTION skip_covered_interval();

-- What the day's charges counted as in the ranks, before decay.
ALTER TABLE daily_usage ADD COLUMN weighted float8 NOT NULL DEFAULT 0;
UPDATE daily_usage SET weighted = charged;
