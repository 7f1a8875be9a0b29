package dev.allot.benchmarks.suites;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.ImportJobsRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.Results;
import java.io.IOException;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Gives a cluster a synthetic past year. One job in a hundred is imported, and PostgreSQL copies
 * the rest from those, under other users.
 */
final class SyntheticYear {
  static final int NODES = 1000;
  static final int CPUS = 64;
  static final int ACCOUNTS = 2000;
  static final int USERS = 3 * ACCOUNTS;
  static final int COPIES = 100;
  private static final int INSTITUTIONS = 40;
  private static final int BATCH = 1000;
  private static final long HOUR = 3_600_000;

  /** Copy k of a job is that of the user 60 k places on. */
  private static final String COPY =
      """
      WITH copies AS (SELECT k, k * 60 AS shift FROM generate_series(1, 99) AS k),
      jobs AS (
        INSERT INTO scheduler.jobs (id, owner, request_id, account, partitions, qos, reservation, name, state, submit_millis, end_millis, record)
        SELECT id - k, pg_temp.named('u', owner, shift, 6000), '', pg_temp.named('a', account, shift / 3, 2000), partitions, qos,
          reservation, name, state, submit_millis, end_millis, record
        FROM scheduler.jobs, copies WHERE id > :low AND id <= :high AND id % 100 = 0 ORDER BY 1),
      runs AS (
        INSERT INTO accounting.runs
        SELECT job - k, attempt, size, wait_step, end_millis, wait_seconds, cpu_held, cpu_used, memory_held, memory_used, gpu_held,
          gpu_used, pg_temp.named('a', account, shift / 3, 2000), pg_temp.named('u', user_name, shift, 6000), partition_name, ranking
        FROM accounting.runs, copies WHERE job > :low AND job <= :high AND job % 100 = 0 ORDER BY 1)
      INSERT INTO accounting.ledger (job, attempt, interval_number, user_name, account, partition_name, cpus, memory_mib, gpus,
        other_resources, from_millis, to_millis, sign, qos, ranking, equivalents, usage_factor, nodes, billing)
      SELECT job - k, attempt, interval_number, pg_temp.named('u', user_name, shift, 6000), pg_temp.named('a', account, shift / 3, 2000),
        partition_name, cpus, memory_mib, gpus, other_resources, from_millis, to_millis, sign, qos, ranking, equivalents, usage_factor,
        nodes, billing
      FROM accounting.ledger, copies WHERE job > :low AND job <= :high AND job % 100 = 0 ORDER BY 1
      """;

  private static final String COPY_DAYS =
      """
      INSERT INTO accounting.daily_usage AS own
      SELECT pg_temp.named('a', account, k * 20, 2000), day, pg_temp.named('u', user_name, k * 60, 6000), ranking, sum(charged), 0,
        min(from_millis), max(to_millis), sum(weighted)
      FROM accounting.daily_usage, generate_series(1, 99) AS k GROUP BY 2, 1, 3, 4 ORDER BY 2
      ON CONFLICT (account, day, user_name, ranking) DO UPDATE
      SET charged = own.charged + excluded.charged, weighted = own.weighted + excluded.weighted
      """;

  final ZonedDateTime start =
      YearMonth.now(ZoneOffset.UTC).minusYears(1).atDay(1).atStartOfDay(ZoneOffset.UTC);
  final ZonedDateTime end = start.plusYears(1);
  private final long startMillis = start.toInstant().toEpochMilli();
  private final long endMillis = end.toInstant().toEpochMilli();
  private final RandomGenerator random = new SplittableRandom(1);

  /** Each account has three members and an award, and is in one of the institutions. */
  void addAccounts(AllotCluster allot) throws IOException {
    List<String> changes = new ArrayList<>();
    IntStream.range(0, INSTITUTIONS)
        .forEach(
            number ->
                changes.add(
                    "{'createAccount': {'account': {'name': 'i%d', 'organization': 'Institution %1$d'}}}"
                        .formatted(number)));
    IntStream.range(0, ACCOUNTS)
        .forEach(
            number ->
                changes.add(
                    "{'createAccount': {'account': {'name': 'a%d', 'parent': 'i%d', 'terms': {'budget': {'cpus': 1000000000}}}}}"
                        .formatted(number, number % INSTITUTIONS)));
    IntStream.range(0, USERS)
        .forEach(
            user ->
                changes.add(
                    "{'createMember': {'member': {'account': 'a%d', 'user': 'u%d'}}}"
                        .formatted(user / 3, user)));
    allot.call("POST", "accounts:batchChange", "{'changes': " + changes + "}");
    allot.call(
        "POST",
        "awards:import",
        "{'awards':  "
            + IntStream.range(0, ACCOUNTS)
                .mapToObj(
                    number ->
                        "{'award': {'account': 'a%d', 'startDate': '%s', 'coreYears': %d, 'rguYears': 1}}"
                            .formatted(number, start.toLocalDate(), 5 + number % 20))
                .toList()
            + "}");
  }

  /** The imported jobs have every hundredth id. */
  void addJobs(AllotCluster allot, JdbcClient sql, int jobs, Results figures) {
    int originals = jobs / COPIES;
    long began = System.nanoTime();
    for (int first = 0; first < originals; first += BATCH) {
      allot
          .imports()
          .importJobs(
              ImportJobsRequest.newBuilder()
                  .addAllJobs(
                      IntStream.range(first, Math.min(originals, first + BATCH))
                          .mapToObj(number -> job(number, originals))
                          .toList())
                  .build());
    }
    figures.add("import", originals / Harness.secondsSince(began), "jobs/s");
    sql.sql(
            "CREATE FUNCTION pg_temp.named(prefix text, name text, shift int, count int) RETURNS text LANGUAGE sql IMMUTABLE RETURN prefix || ((substr(name, 2)::int + shift) % count)::text")
        .update();
    sql.sql(
            "SET work_mem = '512MB'; SET synchronous_commit = off; SET jit = off; ALTER TABLE accounting.ledger DISABLE TRIGGER intervals_count_once")
        .update();
    for (long low = 0; low < jobs; low += jobs / 10) {
      sql.sql(COPY).param("low", low).param("high", low + jobs / 10).update();
      System.err.printf("%d jobs after %.0f s%n", low + jobs / 10, Harness.secondsSince(began));
    }
    sql.sql(COPY_DAYS).update();
    sql.sql("ALTER TABLE accounting.ledger ENABLE TRIGGER intervals_count_once").update();
    sql.sql(
            "INSERT INTO accounting.capacity_history SELECT millis, ?, 2000, millis / 600000 % 17 * 64, 0, millis / 600000 % 5 * 64, 0 FROM generate_series(?::bigint, ?, 600000) AS millis")
        .params(NODES * CPUS, startMillis, endMillis)
        .update();
    sql.sql("VACUUM ANALYZE").update();
    sql.sql("CHECKPOINT").update();
  }

  /**
   * It has 1 to 64 cores, waits for up to a day and a half, and runs for up to 6 hours. A tenth
   * have a GPU.
   */
  private Job job(int number, int of) {
    long startsAt = startMillis + (endMillis - 6 * HOUR - startMillis) / of * number;
    long runMillis = random.nextLong(60_000, 6 * HOUR);
    int user = random.nextInt(USERS);
    int cpus = 1 << random.nextInt(7);
    Quantities.Builder held = Quantities.newBuilder().setCpus(cpus).setMemoryMib(cpus * 4000L);
    if (random.nextInt(10) == 0) {
      held.setGpus(1).putOthers(random.nextBoolean() ? "gpu:h100" : "gpu:h100_3g.40gb", 1);
    }
    return Job.newBuilder()
        .setId(Long.toString((number + 1L) * COPIES))
        .setOwner("u" + user)
        .setAccount("a" + user / 3)
        .setPartition(held.getGpus() > 0 ? "gpu" : runMillis < 3 * HOUR ? "short" : "long")
        .setQos("normal")
        .setName("synthetic")
        .setState(JobState.JOB_STATE_COMPLETED)
        .setSubmitTime(
            Timestamps.fromMillis(startsAt - (long) (1000 * Math.pow(2, random.nextDouble(17)))))
        .setStartTime(Timestamps.fromMillis(startsAt))
        .setEndTime(Timestamps.fromMillis(startsAt + runMillis))
        .setConsumption(
            Consumption.newBuilder()
                .setUserCpuTime(Durations.fromMillis(random.nextLong(cpus * runMillis)))
                .setPeakMemoryBytes(random.nextLong(held.getMemoryMib()) << 20))
        .addAllocation(
            NodeShare.newBuilder()
                .setNode("n" + (1 + random.nextInt(NODES)))
                .setTasks(1)
                .setResources(held))
        .build();
  }
}
