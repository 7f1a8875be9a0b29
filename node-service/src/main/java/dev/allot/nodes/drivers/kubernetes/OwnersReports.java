package dev.allot.nodes.drivers.kubernetes;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.nodes.spi.ReportChecks;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the reports of an agent in a pod, which the job's owner can write at will. */
final class OwnersReports {
  private static final int MAX_BYTES = 8 << 20;
  private static final int MAX_PATH = 4096;
  private static final int MAX_TEXT = 1 << 16;
  private static final long MAX_SECONDS = 1L << 34;
  private static final Set<EndCause> OWN_CAUSES =
      EnumSet.of(
          EndCause.END_CAUSE_EXITED,
          EndCause.END_CAUSE_STOPPED,
          EndCause.END_CAUSE_TIME_LIMIT,
          EndCause.END_CAUSE_LAUNCH_FAILED,
          EndCause.END_CAUSE_OUT_OF_MEMORY);

  private OwnersReports() {}

  /**
   * The report without what would harm a node or lower a charge. Throws a status if it is unsound.
   */
  static RunReport harmless(RunReport report) {
    if (report.getSerializedSize() > MAX_BYTES || !isSound(report)) {
      throw ApiErrors.invalid("report", "is too large, or has a value that no run has.");
    }
    ReportChecks.check(report);
    RunStart start = report.getStart();
    Stream.of(start.getWorkDir(), start.getStdoutPath(), start.getStderrPath())
        .forEach(path -> Names.text("start", path, 2 * MAX_PATH));
    if (!report.hasEnd()) {
      return report;
    }
    RunEnd.Builder end =
        report.getEnd().toBuilder()
            .clearNodeFault()
            .clearByNode()
            .setByJob(true)
            .clearSuspendedTime()
            .setMessage(PodFacts.words(null, report.getEnd().getMessage()));
    if (!OWN_CAUSES.contains(end.getCause())) {
      end.setCause(EndCause.END_CAUSE_NODE_DIED);
    }
    return report.toBuilder().setEnd(end).build();
  }

  private static boolean isSound(Object value) {
    return switch (value) {
      case Timestamp time -> Timestamps.isValid(time) && Math.abs(time.getSeconds()) < MAX_SECONDS;
      case Duration time ->
          Durations.isValid(time) && !Durations.isNegative(time) && time.getSeconds() < MAX_SECONDS;
      case Message message ->
          message.getAllFields().values().stream().allMatch(OwnersReports::isSound);
      case List<?> list -> list.stream().allMatch(OwnersReports::isSound);
      case String text -> text.length() <= MAX_TEXT && text.indexOf(0) < 0;
      case Number number -> number.doubleValue() >= -1 && number.doubleValue() < 1L << 50;
      case EnumValueDescriptor choice -> choice.getIndex() >= 0;
      default -> true;
    };
  }
}
