-- What budgets count besides. Earlier rows have no nodes, and their CPUs as their billing.
ALTER TABLE ledger
  ADD COLUMN partition_qos text NOT NULL DEFAULT '',
  ADD COLUMN nodes int NOT NULL DEFAULT 0,
  ADD COLUMN billing bigint;

-- An allot.v1.Member with only its terms by partition.
ALTER TABLE members ADD COLUMN partitions bytea NOT NULL DEFAULT '';

-- What a QOS, or else a member in a partition, has spent since since_millis, in seconds by
-- resource: in full, and as decayed to at_millis.
CREATE TABLE budget_usage (
  qos text NOT NULL,
  account text NOT NULL,
  user_name text NOT NULL,
  partition_name text NOT NULL,
  seconds jsonb NOT NULL,
  decayed jsonb NOT NULL,
  at_millis bigint NOT NULL,
  since_millis bigint NOT NULL,
  PRIMARY KEY (qos, account, user_name, partition_name)
);

-- What the cluster had, from each time until the next.
CREATE TABLE capacity_history (
  millis bigint PRIMARY KEY,
  cpus bigint NOT NULL,
  gpus bigint NOT NULL,
  down_cpus bigint NOT NULL,
  down_gpus bigint NOT NULL,
  reserved_cpus bigint NOT NULL,
  reserved_gpus bigint NOT NULL
);

-- Each run that has ended. What it held of a resource counts only if its use of that was measured.
CREATE TABLE runs (
  job bigint NOT NULL,
  attempt int NOT NULL,
  -- Its CPUs, or its GPUs if it had any, are at most 4 to this power.
  size smallint NOT NULL,
  -- Its wait in seconds, plus one, is at least 2 to this power.
  wait_step smallint NOT NULL,
  end_millis bigint NOT NULL,
  wait_seconds float8 NOT NULL,
  cpu_held float8 NOT NULL,
  cpu_used float8 NOT NULL,
  memory_held float8 NOT NULL,
  memory_used float8 NOT NULL,
  gpu_held float8 NOT NULL,
  gpu_used float8 NOT NULL,
  account text NOT NULL,
  user_name text NOT NULL,
  partition_name text NOT NULL,
  ranking text NOT NULL,
  PRIMARY KEY (job, attempt)
);
CREATE INDEX runs_by_end ON runs (end_millis);

-- The three tables below are sums by month, which triggers keep equal to the rows that they sum,
-- whichever release writes those. A month is a place in these bounds, which the service sets from
-- the programme's time zone. Until then nothing is summed.
CREATE TABLE report_months (sole boolean PRIMARY KEY DEFAULT true CHECK (sole), bounds bigint[]);
INSERT INTO report_months DEFAULT VALUES;

CREATE TABLE monthly_usage (
  month int NOT NULL,
  account text NOT NULL,
  user_name text NOT NULL,
  partition_name text NOT NULL,
  qos text NOT NULL,
  gpu_type text NOT NULL,
  runs bigint NOT NULL,
  cpu float8 NOT NULL,
  memory float8 NOT NULL,
  gpu float8 NOT NULL,
  node float8 NOT NULL,
  billed float8 NOT NULL,
  cores float8 NOT NULL,
  rgus float8 NOT NULL,
  PRIMARY KEY (month, account, user_name, partition_name, qos, gpu_type)
);

CREATE TABLE monthly_waits (
  month int NOT NULL,
  size smallint NOT NULL,
  wait_step smallint NOT NULL,
  runs bigint NOT NULL,
  wait_seconds float8 NOT NULL,
  longest float8 NOT NULL,
  account text NOT NULL,
  partition_name text NOT NULL,
  ranking text NOT NULL,
  PRIMARY KEY (month, account, partition_name, ranking, size, wait_step)
);

CREATE TABLE monthly_waste (
  month int NOT NULL,
  account text NOT NULL,
  user_name text NOT NULL,
  partition_name text NOT NULL,
  runs bigint NOT NULL,
  cpu_held float8 NOT NULL,
  cpu_used float8 NOT NULL,
  memory_held float8 NOT NULL,
  memory_used float8 NOT NULL,
  gpu_held float8 NOT NULL,
  gpu_used float8 NOT NULL,
  PRIMARY KEY (month, account, user_name, partition_name)
);

-- The types among a run's GPUs, such as "a100" or "a100+v100".
CREATE FUNCTION gpu_types(others jsonb) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT coalesce(string_agg(substr(name, 5), '+' ORDER BY name), '(untyped)')
        FROM jsonb_object_keys(others) AS name WHERE name LIKE 'gpu:%');

-- A query for what some rows of the ledger, and some refunds, add to each month that they touch,
-- in the columns of monthly_usage. The last argument gives the months' bounds, and a row counts only for
-- the part of it that lies between the first bound and the last.
CREATE FUNCTION usage_query(charges text, refunds text, bounds text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN format($query$
  SELECT month, account, user_name, partition_name, qos, gpu_type,
    sum(times) FILTER (WHERE begins AND from_millis >= (%3$s)[month]) AS runs,
    sum(signed * cpus) AS cpu, sum(signed * memory_mib) AS memory, sum(signed * gpus) AS gpu,
    sum(signed * nodes) AS node, sum(signed * billing) AS billed,
    sum(signed * rate) FILTER (WHERE ranking = 'CPU') AS cores,
    sum(signed * rate) FILTER (WHERE ranking = 'GPU') AS rgus
  FROM (
    SELECT *, times * (least(to_millis, (%3$s)[month + 1]) - greatest(from_millis, (%3$s)[month]))::float8 / 1000 AS signed
    FROM (
      SELECT *, generate_series(greatest(1, width_bucket(from_millis, %3$s)),
        least(cardinality(%3$s) - 1, width_bucket(greatest(to_millis - 1, from_millis), %3$s))) AS month
      FROM (
        SELECT account, user_name, partition_name, qos,
          CASE WHEN gpus > 0 THEN gpu_types(other_resources) ELSE '' END AS gpu_type,
          from_millis, to_millis, times * sign AS times, interval_number = 1 AND sign = 1 AS begins,
          cpus, memory_mib, gpus, nodes, coalesce(billing, cpus) AS billing, ranking,
          equivalents * usage_factor AS rate
        FROM (%1$s) AS charges
        UNION ALL
        SELECT account, user_name, '(refunds)', '(refunds)', '(refunds)', from_millis, to_millis, -1, false,
          0, 0, 0, 0, 0, ranking, rate
        FROM (%2$s) AS refunds) AS entries) AS months) AS parts
  GROUP BY 1, 2, 3, 4, 5, 6
$query$, charges, refunds, bounds);

-- A statement that adds such a query's rows to monthly_usage.
CREATE FUNCTION usage_addition(charges text, refunds text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN format($query$
  INSERT INTO monthly_usage AS m
  SELECT month, account, user_name, partition_name, qos, gpu_type, coalesce(runs, 0), cpu, memory, gpu,
    node, billed, coalesce(cores, 0), coalesce(rgus, 0)
  FROM (%s) AS sums
  ON CONFLICT (month, account, user_name, partition_name, qos, gpu_type) DO UPDATE SET
    runs = m.runs + excluded.runs, cpu = m.cpu + excluded.cpu, memory = m.memory + excluded.memory,
    gpu = m.gpu + excluded.gpu, node = m.node + excluded.node, billed = m.billed + excluded.billed,
    cores = m.cores + excluded.cores, rgus = m.rgus + excluded.rgus
$query$, usage_query(charges, refunds, '$1'));

-- The same for some rows of runs, and the other two tables.
CREATE FUNCTION runs_addition(source text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN format($query$
  WITH waits AS (
    INSERT INTO monthly_waits AS m
    SELECT width_bucket(end_millis, $1), size, wait_step, count(*), sum(wait_seconds), max(wait_seconds),
      account, partition_name, ranking
    FROM %1$I GROUP BY 1, 2, 3, 7, 8, 9
    ON CONFLICT (month, account, partition_name, ranking, size, wait_step) DO UPDATE SET
      runs = m.runs + excluded.runs, wait_seconds = m.wait_seconds + excluded.wait_seconds,
      longest = greatest(m.longest, excluded.longest))
  INSERT INTO monthly_waste AS m
  SELECT width_bucket(end_millis, $1), account, user_name, partition_name, count(*), sum(cpu_held),
    sum(cpu_used), sum(memory_held), sum(memory_used), sum(gpu_held), sum(gpu_used)
  FROM %1$I GROUP BY 1, 2, 3, 4
  ON CONFLICT (month, account, user_name, partition_name) DO UPDATE SET runs = m.runs + excluded.runs,
    cpu_held = m.cpu_held + excluded.cpu_held, cpu_used = m.cpu_used + excluded.cpu_used,
    memory_held = m.memory_held + excluded.memory_held, memory_used = m.memory_used + excluded.memory_used,
    gpu_held = m.gpu_held + excluded.gpu_held, gpu_used = m.gpu_used + excluded.gpu_used
$query$, source);

CREATE FUNCTION sum_by_month() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  months bigint[] := (SELECT bounds[:] FROM report_months);
  gained text := 'SELECT *, 1 AS times FROM added';
  lost text := 'SELECT *, -1 AS times FROM removed';
BEGIN
  IF months IS NOT NULL THEN
    EXECUTE CASE TG_TABLE_NAME
      WHEN 'runs' THEN runs_addition('added')
      WHEN 'refund_spans' THEN usage_addition('SELECT *, 1 AS times FROM ledger WHERE false', 'TABLE added')
      ELSE usage_addition(
        CASE TG_OP WHEN 'INSERT' THEN gained WHEN 'DELETE' THEN lost ELSE gained || ' UNION ALL ' || lost END,
        'SELECT * FROM refund_spans WHERE false')
    END USING months;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER added AFTER INSERT ON ledger REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION sum_by_month();
CREATE TRIGGER changed AFTER UPDATE ON ledger REFERENCING OLD TABLE AS removed NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION sum_by_month();
CREATE TRIGGER removed AFTER DELETE ON ledger REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION sum_by_month();
CREATE TRIGGER added AFTER INSERT ON refund_spans REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION sum_by_month();
CREATE TRIGGER added AFTER INSERT ON runs REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION sum_by_month();

-- Sums everything afresh, for months with these bounds.
CREATE PROCEDURE count_months(months bigint[]) LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  UPDATE report_months SET bounds = months;
  DELETE FROM monthly_usage;
  DELETE FROM monthly_waits;
  DELETE FROM monthly_waste;
  EXECUTE usage_addition('SELECT *, 1 AS times FROM ledger', 'TABLE refund_spans') USING months;
  EXECUTE runs_addition('runs') USING months;
END $$;
