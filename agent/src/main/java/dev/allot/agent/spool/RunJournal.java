package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.agent.core.ProtoTimes;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.StepPort;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;

/**
 * Parses the file in which a supervisor records a run's start and end, each with its time last. A
 * field that cannot be read is skipped. If that loses the run's result, the run has failed.
 */
final class RunJournal {
  private static final String CAUSE_PREFIX = "END_CAUSE_";

  private final SpoolFields fields;

  RunJournal(byte[] bytes) {
    fields = new SpoolFields(FieldRecord.parse(bytes));
  }

  /** Whether the run is over and its result cannot be read. */
  boolean isDamaged() {
    return fields.has("ended") && cause().isEmpty();
  }

  /**
   * What is known of the run.
   *
   * @param lastWritten stands in for an end's time that cannot be read
   */
  RunReport report(RunId id, Path file, Instant lastWritten) {
    RunReport.Builder report = RunReport.newBuilder().setId(id);
    fields
        .time("started")
        .ifPresent(
            started ->
                report
                    .getStartBuilder()
                    .setTime(started)
                    .setPort(port())
                    .setWorkDir(fields.text("work_dir"))
                    .setStdoutPath(fields.text("stdout_path"))
                    .setStderrPath(fields.text("stderr_path")));
    if (fields.has("ended")) {
      Timestamp ended = fields.time("ended").orElse(ProtoTimes.timestamp(lastWritten));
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
            .setNodeFault(fields.text("fault"))
            .setByNode(fields.text("by_node").equals("1"))
            .setMessage(fields.text("message"));
    fields.number("exit_code").map(Long::intValue).ifPresent(end::setExitCode);
    fields.number("signal").map(Long::intValue).ifPresent(end::setSignal);
    fields
        .amount("suspended_ms", SpoolFields.LAST_MILLIS)
        .ifPresent(millis -> end.setSuspendedTime(SpoolFields.duration(millis * 1000)));
    fields.consumption("").ifPresent(end::setConsumption);
    return end.build();
  }

  private Optional<EndCause> cause() {
    boolean hasStatus =
        fields.number("exit_code").isPresent() || fields.number("signal").isPresent();
    return Arrays.stream(EndCause.values())
        .filter(cause -> cause.name().equals(CAUSE_PREFIX + fields.text("cause")))
        .filter(cause -> cause != EndCause.END_CAUSE_EXITED || hasStatus)
        .findAny();
  }

  private StepPort port() {
    StepPort.Builder port = StepPort.newBuilder();
    try {
      port.mergeFrom(Base64.getDecoder().decode(fields.text("step_details")));
    } catch (IOException | IllegalArgumentException _) {
      port.clear();
    }
    return port.setAddress(fields.text("step_address"))
        .setCredential(fields.text("step_credential"))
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
