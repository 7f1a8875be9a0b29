package dev.allot.slurm.commands.sdiag;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Scheduler;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.json.JsonRecord;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.values.DateTimes;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;

/** Formats the scheduler's counts as sdiag does, under the headings that exporters look for. */
public final class Sdiag {
  private static final String NO_CALLS = "calls are counted in the scheduler's metrics";

  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("a,all", "All counts (the default)"),
                  Option.works("M,cluster=NAME", "This cluster, the only one")
                      .from("SLURM_CLUSTERS"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("i,sort-by-id", NO_CALLS),
                  ignored("t,sort-by-time", NO_CALLS),
                  ignored("T,sort-by-time2", NO_CALLS)))
          .plus(JsonAnswer.OPTIONS)
          .plus(Option.unsupported("r,reset"));

  private final Scheduler scheduler;
  private final ZonedDateTime now;

  public Sdiag(Scheduler scheduler, ZonedDateTime now) {
    this.scheduler = scheduler;
    this.now = now;
  }

  /** One pass both starts jobs and backfills, so the two kinds of cycle have the same figures. */
  public List<String> lines() {
    String rule = "*".repeat(55);
    return List.of(
        rule,
        "sdiag output at " + stamp(now.toEpochSecond()),
        "Data since      " + stamp(scheduler.getStartTime().getSeconds()),
        rule,
        "Jobs submitted: " + entered("PENDING"),
        "Jobs started:   " + entered("RUNNING"),
        "Jobs completed: " + entered("COMPLETED"),
        "Jobs canceled:  " + entered("CANCELLED"),
        "Jobs failed:    " + failed(),
        "",
        "Job states ts:  " + stamp(now.toEpochSecond()),
        "Jobs pending:   " + scheduler.getPendingJobs(),
        "Jobs running:   " + scheduler.getRunningJobs(),
        "",
        "Main schedule statistics (microseconds):",
        "\tLast cycle:   " + last(),
        "\tMax cycle:    " + longest(),
        "\tTotal cycles: " + scheduler.getPasses(),
        "\tMean cycle:   " + mean(),
        "\tCycles per minute: " + perMinute(),
        "\tLast queue length: " + scheduler.getPendingJobs(),
        "",
        "Backfilling stats",
        "\tTotal cycles: " + scheduler.getPasses(),
        "\tLast cycle: " + last(),
        "\tMax cycle:  " + longest(),
        "\tMean cycle: " + mean(),
        "\tLast depth cycle: " + scheduler.getPlannedJobs(),
        "\tLast queue length: " + scheduler.getPendingJobs());
  }

  public JsonAnswer json() {
    return new JsonAnswer(
        new JsonRecord()
            .set(
                "statistics",
                new JsonRecord()
                    .number("req_time", now.toEpochSecond())
                    .time("req_time_start", scheduler.getStartTime())
                    .number("job_states_ts", now.toEpochSecond())
                    .set("jobs_submitted", entered("PENDING"))
                    .set("jobs_started", entered("RUNNING"))
                    .set("jobs_completed", entered("COMPLETED"))
                    .set("jobs_canceled", entered("CANCELLED"))
                    .set("jobs_failed", failed())
                    .set("jobs_pending", scheduler.getPendingJobs())
                    .set("jobs_running", scheduler.getRunningJobs())
                    .set("schedule_cycle_last", last())
                    .set("schedule_cycle_max", longest())
                    .set("schedule_cycle_total", scheduler.getPasses())
                    .set("schedule_cycle_mean", mean())
                    .set("schedule_cycle_per_minute", perMinute())
                    .set("schedule_queue_length", scheduler.getPendingJobs())
                    .set("bf_cycle_counter", scheduler.getPasses())
                    .set("bf_cycle_last", last())
                    .set("bf_cycle_max", longest())
                    .set("bf_cycle_mean", mean())
                    .set("bf_last_depth", scheduler.getPlannedJobs())
                    .set("bf_queue_len", scheduler.getPendingJobs())));
  }

  private long entered(String state) {
    return scheduler.getStateChangesOrDefault(state, 0);
  }

  private long failed() {
    return Stream.of("FAILED", "TIMEOUT", "NODE_FAIL", "OUT_OF_MEMORY", "DEADLINE", "PREEMPTED")
        .mapToLong(this::entered)
        .sum();
  }

  private long last() {
    return Durations.toMicros(scheduler.getLastPassTime());
  }

  private long longest() {
    return Durations.toMicros(scheduler.getLongestPassTime());
  }

  private long mean() {
    return Durations.toMicros(scheduler.getTotalPassTime()) / Math.max(1, scheduler.getPasses());
  }

  private long perMinute() {
    return 60
        * scheduler.getPasses()
        / Math.max(60, now.toEpochSecond() - scheduler.getStartTime().getSeconds());
  }

  private String stamp(long seconds) {
    return DateTimes.stamp(Instant.ofEpochSecond(seconds).atZone(now.getZone()))
        + " ("
        + seconds
        + ")";
  }
}
