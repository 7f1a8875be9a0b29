package dev.allot.scheduler.store.history;

import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.scheduler.mapping.StoredJobs;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads jobs from the database, including those that have ended and left memory. Only a few reads
 * run at once, so that connections are left for others. Searches can be slow, so they have a
 * separate limit from the lookups by id that watches need.
 */
@Component
public class History {
  private static final int CONCURRENT_READS = 3;
  private static final int OF_ONE_CALLER = 2;
  private static final int ATTEMPTS_SHOWN = 100;
  private static final String BUSY =
      "Too many reads of job history are waiting. Try again shortly.";
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final JobRows jobs;
  private final ChangeRows changes;
  private final JdbcClient jdbc;
  private final ConcurrencyLimit searches =
      new ConcurrencyLimit(CONCURRENT_READS, OF_ONE_CALLER, LONGEST_WAIT, BUSY);
  private final ConcurrencyLimit lookups =
      new ConcurrencyLimit(CONCURRENT_READS, OF_ONE_CALLER, LONGEST_WAIT, BUSY);

  History(JobRows jobs, ChangeRows changes, DataSource database) {
    this.jdbc = JdbcClient.create(database);
    this.jobs = jobs;
    this.changes = changes;
  }

  /** The first matching jobs with ids from {@code low} to {@code high}. */
  public List<Job> jobs(JobFilter filter, long low, long high, boolean descending, int most) {
    Specification<JobRow> wanted =
        Specification.allOf(
            List.of(
                idBetween(low, high),
                named(filter),
                overseen(filter.overseen()),
                in("state", filter.states()),
                in("owner", filter.owners()),
                in("account", filter.accounts()),
                inPartitions(filter.partitions()),
                in("qos", filter.qos()),
                in("reservation", filter.reservations()),
                in("name", filter.names()),
                (row, _, is) -> is.le(row.get("submitMillis"), filter.untilMillis()),
                (row, _, is) ->
                    is.or(
                        is.isNull(row.get("endMillis")),
                        is.ge(row.get("endMillis"), filter.sinceMillis()))));
    return decoded(searches, wanted, descending, most);
  }

  public List<Job> jobs(Collection<Long> ids) {
    return ids.isEmpty()
        ? List.of()
        : decoded(lookups, in("id", Set.copyOf(ids)), false, ids.size());
  }

  /** Those of an array's tasks, which must not be none, that have become jobs. */
  public List<Job> tasks(long arrayId, Set<Integer> indices) {
    return decoded(
        lookups,
        Specification.allOf(List.of(in("arrayId", Set.of(arrayId)), in("arrayIndex", indices))),
        false,
        indices.size());
  }

  /** The latest runs after which a job went back to the queue, the oldest first. */
  public List<Job> attempts(Job job) {
    return job.attempt() <= (job.run() == null ? 0 : 1)
        ? List.of()
        : lookups.pass(
            () ->
                jdbc.sql(
                        "SELECT record FROM attempts WHERE job_id = ? ORDER BY attempt DESC LIMIT ?")
                    .params(job.id(), ATTEMPTS_SHOWN)
                    .query((row, _) -> StoredJobs.decode(row.getBytes(1)))
                    .list()
                    .reversed());
  }

  /** The state that a job had before a change, unless that was its first. */
  public Optional<JobState> stateBefore(JobEvent event) {
    Specification<ChangeRow> earlier =
        Specification.allOf(
            List.of(
                idBetween(0, Long.parseLong(event.getCursor()) - 1),
                in("jobId", Set.of(Long.valueOf(event.getJobId())))));
    return first(lookups, changes, earlier, true, 1).stream()
        .findFirst()
        .map(row -> row.event().getState());
  }

  /** Whether no other task of its array became a job before this one. */
  public boolean isFirstTask(Job task) {
    return !jobs.exists(
        Specification.allOf(
            List.of(idBetween(0, task.id() - 1), in("arrayId", Set.of(task.arrayId())))));
  }

  /** The first matching changes of state numbered from {@code low} to {@code high}. */
  List<JobEvent> events(ChangeFeed.Filter filter, long low, long high, int most) {
    Specification<ChangeRow> wanted =
        Specification.allOf(
            List.of(
                idBetween(low, high),
                in("jobId", filter.jobIds()),
                in("owner", filter.owners()),
                in("state", filter.states())));
    return first(lookups, changes, wanted, false, most).stream().map(ChangeRow::event).toList();
  }

  private List<Job> decoded(
      ConcurrencyLimit limit, Specification<JobRow> wanted, boolean descending, int most) {
    return first(limit, jobs, wanted, descending, most).stream()
        .map(row -> StoredJobs.decode(row.record))
        .toList();
  }

  private static <R> List<R> first(
      ConcurrencyLimit limit,
      JpaSpecificationExecutor<R> table,
      Specification<R> wanted,
      boolean descending,
      int most) {
    Sort order = Sort.by(descending ? Sort.Direction.DESC : Sort.Direction.ASC, "id");
    return limit.pass(() -> table.findBy(wanted, query -> query.sortBy(order).limit(most).all()));
  }

  private static Specification<JobRow> overseen(JobFilter.@Nullable Overseen overseen) {
    if (overseen == null) {
      return Specification.unrestricted();
    }
    Specification<JobRow> own = in("owner", Set.of(overseen.owner()));
    return overseen.accounts().isEmpty() ? own : own.or(in("account", overseen.accounts()));
  }

  private static Specification<JobRow> named(JobFilter filter) {
    Specification<JobRow> own = in("id", filter.ids());
    return filter.arrays().isEmpty() ? own : own.or(in("arrayId", filter.arrays()));
  }

  private static Specification<JobRow> inPartitions(Set<String> names) {
    return names.isEmpty()
        ? Specification.unrestricted()
        : (row, _, is) ->
            ((HibernateCriteriaBuilder) is)
                .arrayIntersects(row.<String[]>get("partitions"), names.toArray(String[]::new));
  }

  private static <R> Specification<R> idBetween(long low, long high) {
    return (row, _, is) -> is.between(row.get("id"), low, high);
  }

  private static <R> Specification<R> in(String column, Set<?> values) {
    return values.isEmpty()
        ? Specification.unrestricted()
        : (row, _, _) -> row.get(column).in(values);
  }
}
