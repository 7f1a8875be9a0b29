package dev.allot.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.simulator.workload.JobDetails;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.simulator.workload.Workload;
import dev.allot.simulator.workload.WorkloadLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SacctExportTest {
  private static final String HEADER =
      "State|JobName|JobID|Account|UID|Submit|Start|End|Constraints|NCPUS|ReqMem|Timelimit\n";
  private static final String FIRST =
      "CANCELLED by 7|a|1|phys|7|2030-01-01T00:00:00|2030-01-01T00:00:10|2030-01-01T00:01:10||4|2800Mc|01:00:00\n";
  private static final String SECOND =
      "COMPLETED|b|2_5|chem|8|2030-01-01T00:00:30|2030-01-01T00:00:30|2030-01-02T00:00:30||2|1G|2-00:00:00\n";
  private static final String EXPORT = HEADER + FIRST + SECOND;
  private static final List<LoggedJob> JOBS =
      List.of(
          new LoggedJob(1, 0, 60, 4, 3600, 7, -1, "phys", memoryPerCpu(2800)),
          new LoggedJob(2, 30, 86_400, 2, 172_800, 8, -1, "chem", memoryPerCpu(512)));

  @TempDir Path folder;

  private static JobDetails memoryPerCpu(long mib) {
    return new JobDetails(
        "",
        List.of(),
        "",
        "",
        0,
        new Request.Memory(Request.Memory.Per.CPU, mib),
        Request.Gpus.NONE,
        Resources.NONE,
        false,
        "");
  }

  private WorkloadLog read(String text) throws IOException {
    return WorkloadLog.read(Files.writeString(folder.resolve("jobs.txt"), text));
  }

  static Stream<String> writtenInOtherWays() {
    return Stream.of(
        EXPORT,
        "\ufeff" + EXPORT.replace("\n", "\r\n"),
        EXPORT.replace("\n", "|\n"),
        EXPORT.replace('|', '\t'),
        EXPORT.replace("|a|", "|a|3|x||").replace("||4|", "|ib|opa|4|"),
        EXPORT.replace("|b|", "|two\n\nlines | here|"),
        HEADER + SECOND + HEADER + FIRST + FIRST.replace("|1|", "|1.batch|"));
  }

  @ParameterizedTest
  @MethodSource("writtenInOtherWays")
  void givesTheSameJobs(String text) throws IOException {
    WorkloadLog log = read(text);

    assertThat(log.on(8)).isEqualTo(new Workload(JOBS, new LinkedHashMap<>(), 0));
    assertThat(log.processors()).contains(6);
  }

  @Test
  void countsWhatItSkips() throws IOException {
    WorkloadLog log =
        read(
            HEADER
                + "FAILED|cut\n"
                + FIRST
                + SECOND
                + FIRST
                + "PENDING|c|3_[1-9%2]|phys|7|2030-01-01T00:00:00|Unknown|Unknown||4|1G|01:00:00\n"
                + "RUNNING|d|4|phys|7|2030-01-01T00:00:00|2030-01-01T00:00:00|Unknown||4|1G|01:00:00\n");

    assertThat(log.on(8).jobs()).isEqualTo(JOBS);
    assertThat(log.on(8).skipped())
        .isEqualTo(
            Map.of(
                "lines with too few fields",
                1,
                "listed twice",
                1,
                "never started",
                1,
                "not ended",
                1));
    assertThat(log.warnings()).singleElement().asString().startsWith("line 2 ");
  }

  @Test
  void refusesWhatItWouldHaveToGuess() {
    assertThatThrownBy(() -> read(EXPORT.replace("Timelimit", "QOS")))
        .hasMessageContainingAll("line 1", "lacks the column Timelimit", "--format=");
    assertThatThrownBy(() -> read(EXPORT.replace("2030-01-01T00:00:00", "01/02/2030 00:00")))
        .hasMessageContainingAll("line 2", "as Submit");
    assertThatThrownBy(() -> read(EXPORT.replace('|', ' '))).hasMessageContaining("has no |");
  }

  @Test
  void everySampleReplays() throws IOException {
    Path samples = Path.of(System.getProperty("allot.root"), "../shared/samples/accounting");
    assumeTrue(Files.isDirectory(samples), "the samples are not in ../shared");
    try (Stream<Path> files = Files.list(samples)) {
      assertThat(files.filter(file -> file.getFileName().toString().startsWith("sacct-")).toList())
          .isNotEmpty()
          .allSatisfy(
              file -> {
                StringWriter said = new StringWriter();
                PrintWriter both = new PrintWriter(said, true);
                assertThat(ReplayCommand.run(both, both, file.toString(), "--accounts"))
                    .as(said::toString)
                    .isZero();
                assertThat(said.toString()).doesNotContain("in doubt");
              });
    }
  }
}
