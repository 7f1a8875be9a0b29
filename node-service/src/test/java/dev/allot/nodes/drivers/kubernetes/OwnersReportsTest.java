package dev.allot.nodes.drivers.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeActivity;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnersReportsTest {
  @Test
  void aPodCannotBlameItsNodeOrClaimTimeBack() {
    RunEnd end =
        OwnersReports.harmless(
                report(
                    RunEnd.newBuilder()
                        .setCause(EndCause.END_CAUSE_LAUNCH_FAILED)
                        .setByNode(true)
                        .setNodeFault("Drain it")
                        .setSuspendedTime(Durations.fromHours(9))))
            .getEnd();
    assertThat(end)
        .isEqualTo(
            RunEnd.newBuilder().setCause(EndCause.END_CAUSE_LAUNCH_FAILED).setByJob(true).build());
  }

  @Test
  void whatCouldNotBeStoredOrPrintedIsRefused() {
    for (RunEnd.Builder end :
        List.of(
            RunEnd.newBuilder().addSteps(JobStep.newBuilder().setName("a\0")),
            RunEnd.newBuilder().addSteps(JobStep.newBuilder().setStateValue(999)),
            RunEnd.newBuilder()
                .setConsumption(Consumption.newBuilder().setPeakMemoryBytes(Long.MAX_VALUE)),
            RunEnd.newBuilder()
                .addActivity(
                    NodeActivity.newBuilder()
                        .setLatest(ActivitySample.newBuilder().setBusyCpus(Float.NaN))))) {
      assertThatThrownBy(() -> OwnersReports.harmless(report(end)))
          .hasMessageContaining("no run has");
    }
  }

  private static RunReport report(RunEnd.Builder end) {
    return RunReport.newBuilder().setEnd(end).build();
  }
}
