package dev.allot.slurm.commands.sacct;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The period of sacct, and those of its filters that the scheduler does not apply. */
final class SacctFilter {
  private final Arguments arguments;
  private final Optional<ZonedDateTime> since;
  private final Optional<ZonedDateTime> until;
  private final List<JobState> states;

  /** Whether states are asked of a period that is over, when a job's present state says nothing. */
  private final boolean looksBack;

  private final List<Predicate<Job>> tests = new ArrayList<>();

  SacctFilter(Arguments arguments, ZonedDateTime now, UnixUsers users) {
    this.arguments = arguments;
    since =
        arguments
            .last("starttime")
            .or(() -> arguments.has("jobs") ? Optional.empty() : Optional.of("today"))
            .map(text -> DateTimes.parse(text, now));
    // "now" is no bound at all, so that a slow clock here cannot hide a job just submitted.
    until =
        arguments
            .last("endtime")
            .filter(text -> !text.equalsIgnoreCase("now"))
            .map(text -> DateTimes.parse(text, now));
    if (since.isPresent() && until.isPresent() && since.get().isAfter(until.get())) {
      throw new SyntaxException(
          "the start time (midnight, unless given) is after --endtime; give an earlier --starttime");
    }
    states = JobStates.parse(arguments.has("state") ? arguments.items("state") : List.of("all"));
    looksBack = arguments.has("state") && until.filter(end -> end.isBefore(now)).isPresent();
    anyOf(
        arguments.items("constraints"),
        job -> Stream.of(job.getResources().getConstraint().split("[^\\w.+-]+", -1)));
    anyOf(arguments.items("reason"), job -> Stream.of(JobFacts.reason(job).split(",", 2)[0]));
    anyOf(arguments.items("wckeys"), job -> Stream.of(job.getWckey()));
    anyOf(
        arguments.items("gid", "group"),
        job ->
            users.find(job.getOwner()).stream()
                .flatMap(user -> Stream.of(user.gid(), user.group())));
    held("ncpus", JobFacts::cpus);
    held("nnodes", JobFacts::nodes);
    limits();
  }

  Optional<ZonedDateTime> since() {
    return since;
  }

  Optional<ZonedDateTime> until() {
    return until;
  }

  List<JobState> statesToList() {
    return wantsAttempts() ? JobStates.parse(List.of("all")) : states;
  }

  boolean wantsAttempts() {
    return looksBack
        || arguments.has("duplicates")
        || (arguments.has("state") && states.contains(JobState.JOB_STATE_REQUEUED));
  }

  boolean keeps(Job job) {
    return tests.stream().allMatch(test -> test.test(job))
        && (!wantsAttempts()
            || ((!job.hasEndTime() || job.getEndTime().getSeconds() >= first())
                && (looksBack
                    ? states.stream().anyMatch(state -> wasIn(job, state))
                    : !arguments.has("state") || states.contains(job.getState()))));
  }

  Job truncated(Job job) {
    if (!arguments.has("truncate") || !job.hasStartTime()) {
      return job;
    }
    long ran =
        job.getStartTime().getSeconds()
            + job.getRunTime().getSeconds()
            + job.getSuspendedTime().getSeconds();
    long end = Math.min(job.hasEndTime() ? job.getEndTime().getSeconds() : ran, last());
    long start = Math.min(Math.max(job.getStartTime().getSeconds(), first()), end);
    boolean endsOutside = !job.hasEndTime() || end == last();
    if (start == job.getStartTime().getSeconds() && !endsOutside) {
      return job;
    }
    Job.Builder cut =
        job.toBuilder()
            .setStartTime(Timestamp.newBuilder().setSeconds(start))
            .setRunTime(
                TimeSpans.message(
                    Duration.ofSeconds(Math.min(end - start, job.getRunTime().getSeconds()))));
    return (endsOutside ? cut.setEndTime(Timestamp.newBuilder().setSeconds(end)) : cut).build();
  }

  private long first() {
    return since.map(ZonedDateTime::toEpochSecond).orElse(0L);
  }

  private long last() {
    return until.map(ZonedDateTime::toEpochSecond).orElse(Long.MAX_VALUE);
  }

  /**
   * The scheduler lists only jobs that were submitted by the period's end, and had not ended before
   * its start.
   */
  private boolean wasIn(Job job, JobState state) {
    return switch (state) {
      case JOB_STATE_PENDING -> !job.hasStartTime() || job.getStartTime().getSeconds() > first();
      case JOB_STATE_RUNNING -> job.hasStartTime() && job.getStartTime().getSeconds() <= last();
      default -> job.getState() == state && job.getEndTime().getSeconds() <= last();
    };
  }

  private void anyOf(List<String> wanted, Function<Job, Stream<String>> values) {
    if (!wanted.isEmpty()) {
      tests.add(
          job ->
              values
                  .apply(job)
                  .anyMatch(value -> wanted.stream().anyMatch(value::equalsIgnoreCase)));
    }
  }

  private void held(String option, ToLongFunction<Job> amount) {
    arguments
        .last(option)
        .map(text -> text.split("-", 2))
        .ifPresent(
            range -> {
              int least = Counts.parse(range[0], 0);
              int most = Counts.parse(range[range.length - 1], least);
              tests.add(
                  job ->
                      job.getAllocationCount() > 0
                          && amount.applyAsLong(job) >= least
                          && amount.applyAsLong(job) <= most);
            });
  }

  private void limits() {
    Optional<Long> least =
        arguments.last("timelimit-min").map(text -> TimeSpans.parseLimit(text).toSeconds());
    Optional<Long> most =
        arguments
            .last("timelimit-max")
            .map(text -> TimeSpans.parseLimit(text).toSeconds())
            .or(() -> least);
    most.ifPresent(
        seconds ->
            tests.add(
                job ->
                    job.getTimeLimit().getSeconds() <= seconds
                        && job.getTimeLimit().getSeconds() >= least.orElse(1L)));
  }
}
