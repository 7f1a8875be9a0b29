package dev.allot.slurm.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SacctExportTest {
  private static final String HEADER =
      "JobIDRaw|User|Partition|Submit|Start|End|State|AllocTRES|TotalCPU|MaxRSS|NodeList|JobName\n";
  private static final String JOB =
      "7|ada|gpu|2021-03-01T00:00:00|2021-03-01T01:00:00|2021-03-01T02:00:00|CANCELLED by 5|cpu=3,gres/gpu:a100=2,mem=2G|01:30:00||n[1-2]|one\n";
  private static final String STEP =
      "7.0|||2021-03-01T01:00:00|2021-03-01T01:00:00|2021-03-01T02:00:00|COMPLETED|cpu=3|01:30:00|512M|n[1-2]|step\n";

  private final List<String> faults = new ArrayList<>();

  private List<Job> read(String text) {
    List<Job> jobs = new ArrayList<>();
    SacctExport export = new SacctExport(ZoneId.of("Europe/Oslo"), jobs::add, faults::add);
    text.lines().forEach(export::accept);
    export.finish();
    return jobs;
  }

  @Test
  void aJobIsDealtOutOverItsNodesWithItsStepsMemory() {
    Job job = read("A title\n\uFEFF" + HEADER + "\n" + JOB + STEP).getFirst();

    assertThat(faults).isEmpty();
    assertThat(job.getAllocationList())
        .map(NodeShare::getResources)
        .extracting(Quantities::getCpus, Quantities::getGpus, Quantities::getMemoryMib)
        .containsExactly(tuple(2, 1, 1024L), tuple(1, 1, 1024L));
    assertThat(job.getConsumption().getPeakMemoryBytes()).isEqualTo(512L << 20);
    assertThat(Timestamps.toString(job.getStartTime())).isEqualTo("2021-03-01T00:00:00Z");
  }

  @Test
  void eachLineThatIsNoRowIsNamedAndCostsNoOther() {
    assertThat(
            read(
                HEADER
                    + "7|cut\n"
                    + JOB
                    + JOB.replace("7|", "9001.0|")
                    + JOB.replace("7|", "|")
                    + JOB.replace("7|", "8|")
                    + "9|cut"))
        .map(Job::getId)
        .containsExactly("7", "8");
    assertThat(faults)
        .map(fault -> fault.substring(0, fault.indexOf(':')))
        .containsExactly("line 2", "line 4", "line 5", "line 7");
  }
}
