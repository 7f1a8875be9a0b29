package dev.allot.nodes.spi;

import com.google.protobuf.Duration;
import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.JobStep;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.slurm.submit.steps.StepRequest;
import java.util.stream.Stream;

/** Checks what an agent reports about a run. */
public final class ReportChecks {
  private ReportChecks() {}

  /** A time that the scheduler cannot read would break its one stream, and stop every node. */
  public static void check(RunReport report) {
    Times.millis("start.time", report.getStart().getTime());
    Times.millis("end.time", report.getEnd().getTime());
    Ranges.atMost("end.steps", report.getEnd().getStepsCount(), StepRequest.MAX_RECORDED);
    for (JobStep step : report.getEnd().getStepsList()) {
      Times.millis("end.steps.startTime", step.getStartTime());
      Times.millis("end.steps.endTime", step.getEndTime());
      if (!Stream.of(
              step.getTimeLimit(),
              step.getConsumption().getUserCpuTime(),
              step.getConsumption().getSystemCpuTime())
          .allMatch(Durations::isValid)) {
        throw ApiErrors.invalid("end.steps", "has a time that is no duration.");
      }
    }
    Duration suspended = report.getEnd().getSuspendedTime();
    if (!Durations.isValid(suspended) || Durations.isNegative(suspended)) {
      throw ApiErrors.invalid("end.suspendedTime", "is no duration of 0 or more.");
    }
    Consumption used = report.getEnd().getConsumption();
    if (!Stream.of(used.getUserCpuTime(), used.getSystemCpuTime()).allMatch(Durations::isValid)) {
      throw ApiErrors.invalid("end.consumption", "has a CPU time that is no duration.");
    }
  }
}
