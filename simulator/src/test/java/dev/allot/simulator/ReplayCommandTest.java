package dev.allot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReplayCommandTest {
  /** Job 3 fits the gap before job 2, and job 4 does not. */
  private static final String LOG =
      "; MaxProcs: 4\n"
          + line(1, 0, 100, 3, 100)
          + line(2, 10, 50, 4, 50)
          + line(3, 20, 30, 1, 80)
          + line(4, 21, 10, 1, 200);

  private static final List<String> SCHEDULE =
      List.of("1,0,0,100,3", "2,10,100,150,4", "3,20,20,50,1", "4,21,150,160,1");

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  static String line(int job, long submit, long run, int processors, long limit) {
    return "%d %d -1 %d %d -1 -1 %d %d -1 1 7 1 -1 -1 -1 -1 -1\n"
        .formatted(job, submit, run, processors, processors, limit);
  }

  static Stream<String> savedInOtherWays() {
    return Stream.of(
        LOG,
        "\uFEFF" + LOG.replace("\n", "\r\n"),
        LOG.replace("\n", "\r"),
        LOG.replace(' ', '\t').replace("\n", " \n\n").toLowerCase(Locale.ROOT),
        LOG.replace(" 100 ", " 100.00 ").strip(),
        "; MaxProcs: 4\n" + String.join("\n", LOG.lines().skip(1).toList().reversed()));
  }

  @ParameterizedTest
  @MethodSource("savedInOtherWays")
  void aLogGivesTheSameScheduleHoweverItIsSaved(String text) throws IOException {
    assertThat(replay(Files.writeString(folder.resolve("log.swf"), text), "--policy", "easy"))
        .isZero();

    assertThat(schedule()).isEqualTo(SCHEDULE);
  }

  @Test
  void aGzippedLogIsReplayedUnderSeveralPoliciesWithAReport() throws IOException {
    Path log = folder.resolve("<b>.swf.gz");
    try (OutputStream zip = new GZIPOutputStream(Files.newOutputStream(log))) {
      zip.write(
          (LOG + line(5, 30, 10, 5, 10) + line(6, 30, 0, 1, 10) + line(7, 30, 10, 1, -1))
              .getBytes(UTF_8));
    }

    assertThat(replay(log, "--policy", "easy,sjbf", "--policy", "DEFAULT")).isZero();

    assertThat(out.toString())
        .contains(
            "4 jobs on 4 processors",
            "1: wider than the machine",
            "1: no run time",
            "1: no time limit")
        .containsPattern("Policy +easy +sjbf +default")
        .containsPattern("Mean bounded slowdown +4.68")
        .containsPattern("Worst wait +0:02:09");
    assertThat(schedule()).hasSize(12);
    assertThat(folder.resolve("out.html"))
        .content()
        .contains("<svg", "&lt;b&gt;")
        .doesNotContain("<b>", "NaN", "http");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "8 1 2 | | line 6, has 3 fields",
        "8 0 -1 soon 1 -1 -1 1 5 -1 1 7 1 -1 -1 -1 -1 -1 | | line 6, has \"soon\" in field 4",
        "; | --processors=0 | --processors from 1",
        "; | --topology=torus:2x2x2x2 | two or three axes",
        "; | --topology=absent.conf | neither a topology.conf",
        "; | --report=/no/such/folder/r.html | Cannot write"
      })
  void aFaultIsNamedAndNothingIsWritten(String line, String option, String words)
      throws IOException {
    Path log = Files.writeString(folder.resolve("log.swf"), LOG + line + "\n");

    assertThat(option == null ? replay(log) : replay(log, option)).isEqualTo(2);

    assertThat(err.toString()).contains(words).hasLineCount(1);
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }

  @Test
  void aTopologyFileGivesTheNodesAndTheSwitchesAreCounted() throws IOException {
    Path conf =
        Files.writeString(
            folder.resolve("topology.conf"),
            "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-4]\nSwitchName=top Switches=a,b\n");

    assertThat(
            replay(
                Files.writeString(folder.resolve("log.swf"), LOG),
                "--policy=easy",
                "--topology=" + conf))
        .isZero();

    assertThat(schedule()).isEqualTo(SCHEDULE);
    assertThat(out.toString()).containsPattern("switches per job of several nodes +2.000");
  }

  /** Group 1 has held the machine for 50 s when each group submits one more job. */
  @Test
  void waitsAreShownApartForAccountsUnderAndOverTheirTargets() throws IOException {
    String log =
        "; MaxProcs: 4\n"
            + line(1, 0, 100, 4, 100)
            + line(2, 50, 100, 4, 100)
            + line(3, 51, 100, 4, 100).replace(" 7 1 ", " 8 2 ")
            + line(4, 52, 100, 4, 100);

    assertThat(
            replay(
                Files.writeString(folder.resolve("log.swf"), log), "--policy=easy", "--accounts"))
        .isZero();

    // Job 1 came before any usage, and job 2 while no other account had work.
    assertThat(out.toString())
        .containsPattern("Under target: jobs +2\n")
        .containsPattern("Over target: jobs +1\n")
        .containsPattern("Over target: mean wait +0:04:08\n")
        .containsPattern("Over target: mean slowdown +3.48\n")
        .containsPattern("g2 .* 1 +2.49 +0:02:29 +0:02:29 +- +0:02:29\n");
    assertThat(folder.resolve("out.html")).content().contains("Over target: mean wait");
  }

  private int replay(Path log, String... options) {
    Stream<String> fixed = Stream.of(log.toString(), "--out", folder.resolve("out.csv").toString());
    return ReplayCommand.run(
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        Stream.concat(fixed, Stream.of(options)).toArray(String[]::new));
  }

  private List<String> schedule() throws IOException {
    List<String> lines = Files.readAllLines(folder.resolve("out.csv"));
    assertThat(lines.getFirst()).startsWith("job,submit,start,end,processors,");
    return lines.stream()
        .skip(1)
        .map(row -> String.join(",", List.of(row.split(",", -1)).subList(0, 5)))
        .toList();
  }
}
