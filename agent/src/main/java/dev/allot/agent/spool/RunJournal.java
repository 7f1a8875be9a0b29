package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.agent.core.ProtoTimes;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.JobStep;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Parses the file in which a supervisor records a run's start and end, each with its time last. A
 * field that cannot be read is skipped. If that loses the run's result, the run has failed.
 */
final class RunJournal {
  private static final String CAUSE_PREFIX = "END_CAUSE_";
  private static final int KILLED = -9;
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

  /** The end of the year 9999, after which there are no timestamps. */
  private static final long LAST_MILLIS = 253_402_300_799_999L;

  private final Map<String, String> fields;

  RunJournal(byte[] bytes) {
    fields = FieldRecord.parse(bytes);
  }

  /** Whether the run is over and its result cannot be read. */
  boolean isDamaged() {
    return fields.containsKey("ended") && cause().isEmpty();
  }

  /**
   * What is known of the run.
   *
   * @param lastWritten stands in for an end's time that cannot be read
   */
  RunReport report(RunId id, Path file, Instant lastWritten) {
    RunReport.Builder report = RunReport.newBuilder().setId(id);
    time("started")
        .ifPresent(
            started ->
                report
                    .getStartBuilder()
                    .setTime(started)
                    .setPort(
                        StepPort.newBuilder()
                            .setAddress(text("step_address"))
                            .setCredential(text("step_credential")))
                    .setWorkDir(text("work_dir"))
                    .setStdoutPath(text("stdout_path"))
                    .setStderrPath(text("stderr_path")));
    if (fields.containsKey("ended")) {
      Timestamp ended = time("ended").orElse(ProtoTimes.timestamp(lastWritten));
      report.setEnd(isDamaged() ? damaged(file, ended) : end(ended));
    }
    return report.build();
  }

  /** It is reported as an ordinary failure, because a lost run might be started again. */
  private static RunEnd damaged(Path file, Timestamp time) {
    return RunEnd.newBuilder()
        .setTime(time)
        .setCause(EndCause.END_CAUSE_EXITED)
        .setMessage(
            "Its result is lost, because the node's file %s is damaged. It may have run to its end, so look at its output before you submit it again."
                .formatted(file))
        .build();
  }

  private RunEnd end(Timestamp time) {
    RunEnd.Builder end =
        RunEnd.newBuilder()
            .setTime(time)
            .setCause(cause().orElseThrow())
            .setNodeFault(text("fault"))
            .setByNode(text("by_node").equals("1"))
            .setMessage(text("message"))
            .addAllSteps(steps(time));
    number("exit_code").map(Long::intValue).ifPresent(end::setExitCode);
    number("signal").map(Long::intValue).ifPresent(end::setSignal);
    amount("suspended_ms", LAST_MILLIS)
        .ifPresent(millis -> end.setSuspendedTime(duration(millis * 1000)));
    if (fields.containsKey("peak_bytes")) {
      end.getConsumptionBuilder()
          .setUserCpuTime(duration(amount("user_us", LAST_MILLIS * 1000).orElse(0L)))
          .setSystemCpuTime(duration(amount("system_us", LAST_MILLIS * 1000).orElse(0L)))
          .setPeakMemoryBytes(amount("peak_bytes", Long.MAX_VALUE).orElse(0L))
          .setMemoryKills(count("memory_kills"));
    }
    return end.build();
  }

  private Optional<EndCause> cause() {
    boolean hasStatus = number("exit_code").isPresent() || number("signal").isPresent();
    return Arrays.stream(EndCause.values())
        .filter(cause -> cause.name().equals(CAUSE_PREFIX + text("cause")))
        .filter(cause -> cause != EndCause.END_CAUSE_EXITED || hasStatus)
        .findAny();
  }

  /** A step whose srun never told of its end was killed, with its tasks. */
  private List<JobStep> steps(Timestamp runEnded) {
    List<JobStep> steps = new ArrayList<>();
    for (int number = 0; fields.containsKey("step." + number + ".started"); number++) {
      String key = "step." + number + ".";
      int status = number(key + "status").map(Long::intValue).orElse(KILLED);
      steps.add(
          JobStep.newBuilder()
              .setNumber(number)
              .setName(text(key + "name"))
              .setNodeList(text(key + "node_list"))
              .setNodes(count(key + "nodes"))
              .setTasks(count(key + "tasks"))
              .setCpus(count(key + "cpu_count"))
              .setStartTime(time(key + "started").orElse(runEnded))
              .setEndTime(time(key + "ended").orElse(runEnded))
              .setExitCode(Math.max(0, status))
              .setSignal(Math.max(0, -status))
              .build());
    }
    return steps;
  }

  private String text(String key) {
    return fields.getOrDefault(key, "");
  }

  private Optional<Long> number(String key) {
    return Optional.of(text(key)).filter(NUMBER.asMatchPredicate()).map(Long::valueOf);
  }

  private Optional<Long> amount(String key, long most) {
    return number(key).filter(amount -> amount >= 0 && amount <= most);
  }

  private int count(String key) {
    return amount(key, Integer.MAX_VALUE).orElse(0L).intValue();
  }

  private Optional<Timestamp> time(String key) {
    return amount(key, LAST_MILLIS)
        .map(millis -> ProtoTimes.timestamp(Instant.ofEpochMilli(millis)));
  }

  private static com.google.protobuf.Duration duration(long micros) {
    return com.google.protobuf.Duration.newBuilder()
        .setSeconds(micros / 1_000_000)
        .setNanos((int) (micros % 1_000_000 * 1000))
        .build();
  }

  /** The journal of a run that never started. */
  static byte[] of(RunEnd end) {
    Instant time = Instant.ofEpochSecond(end.getTime().getSeconds(), end.getTime().getNanos());
    return new FieldRecord()
        .add("message", end.getMessage().replace('\0', ' '))
        .add("by_node", end.getByNode() ? 1 : 0)
        .add("cause", end.getCause().name().substring(CAUSE_PREFIX.length()))
        .add("ended", time.toEpochMilli())
        .bytes();
  }
}
