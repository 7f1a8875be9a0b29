package dev.allot.nodes.drivers.managers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.Main;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;

/** What "allot import moab" prints, read as the node service reads it. */
class ImportedSettingsTest {
  private static final Path ROOT = Path.of(System.getProperty("allot.root"));

  private record Result(int status, String yaml, String report) {
    Map<String, ManagerSettings> managers() throws IOException {
      return ManagerSettings.all(
          new Binder(
              ConfigurationPropertySources.from(
                  new YamlPropertySourceLoader()
                      .load("imported", new ByteArrayResource(yaml.getBytes(UTF_8))))));
    }
  }

  private static String site() throws IOException {
    return Files.readString(ROOT.resolve("node-service/src/test/resources/moab.cfg"));
  }

  private static Result imported(String text) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of("allot", "import", "moab", "--home=/moab", "-"),
            Map.of(),
            ROOT,
            new ByteArrayInputStream(text.getBytes(UTF_8)),
            out,
            err);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void linesOfOneNameAddUp() throws IOException {
    Result result = imported(site());
    assertThat(result.managers()).containsOnlyKeys("base", "node-watch", "flexlm");
    assertThat(result.managers().get("base"))
        .isEqualTo(
            new ManagerSettings(
                Map.of(
                    Action.CLUSTER_QUERY,
                    "exec:///moab/tools/nodes.pl",
                    Action.WORKLOAD_QUERY,
                    "exec:///moab/site/jobs.pl all",
                    Action.JOB_START,
                    "exec:///moab/tools/start.pl",
                    Action.JOB_CANCEL,
                    "http://head:8080/cancel",
                    Action.JOB_SUBMIT,
                    "exec:///opt/site/submit.pl --queue main",
                    Action.JOB_MODIFY,
                    "exec:///opt/site/modify.pl"),
                Duration.ofSeconds(45),
                Duration.ofSeconds(20),
                Duration.ofHours(1),
                Duration.ofHours(2),
                Duration.ofMinutes(5),
                Duration.ofMinutes(10),
                Duration.ofDays(1),
                "",
                Duration.ofMinutes(1),
                30,
                500,
                "",
                "/moab/spool/allot",
                true,
                false,
                List.of(),
                Map.of()));
    assertThat(result.yaml())
        .contains(
            "manager-state-policy: optimistic",
            "metrics-query: ganglia://head:8649",
            "poll-interval: 60s");
  }

  @Test
  void whatIsLeftOutIsReportedWithItsLineAndReason() throws IOException {
    assertThat(imported(site()).report())
        .contains(
            ":11: RMCFG[Base] JOBSUSPENDURL is left out: it needs JOBRESUMEURL",
            ":12: RMCFG[Base] MAXJOBS is left out: it is set again",
            ":13: RMCFG[Base] SOFTTERMSIG is left out: it needs JOBSIGNALURL",
            ":14: RMCFG[Base] SYNCJOBID is left out",
            ":16: RMCFG[node_watch] TIMEOUT is left out",
            ":17: RMCFG[flexlm] MAXJOBS is left out: it needs JOBSTARTURL",
            ":18: RMCFG[db] is left out",
            ":19: RMCFG[far] is left out: Allot has no peers",
            "CLIENTCFG")
        .doesNotContain("hush");
  }

  @Test
  void aFileSavedOnWindowsIsTheSame() throws IOException {
    assertThat(imported("\ufeff" + site().replace("\n", " \r\n"))).isEqualTo(imported(site()));
  }

  @Test
  void theSettingsPassTheChecksWhateverIsMissing() throws IOException {
    String site = site();
    for (MatchResult attribute :
        Pattern.compile("\\w+=[^\\s\"]+").matcher(site).results().toList()) {
      assertThat(
              imported(site.substring(0, attribute.start()) + site.substring(attribute.end()))
                  .managers())
          .as("without %s", attribute.group())
          .isNotEmpty();
    }
  }

  @Test
  void namesThatWouldClashAreKeptApart() throws IOException {
    assertThat(
            imported(
                    Stream.of("a_b", "a.b", "ab", "1", "no")
                        .map(name -> "RMCFG[" + name + "] CLUSTERQUERYURL=/n\n")
                        .collect(Collectors.joining()))
                .managers())
        .containsOnlyKeys("a-b", "a-b-2", "ab-3", "rm1", "no");
  }

  @Test
  void aFileWithoutManagersFails() {
    Result result = imported("RMCFG[s] TYPE=WIKI:SLURM\n");
    assertThat(result.status()).isNotZero();
    assertThat(result.yaml()).isEmpty();
    assertThat(result.report()).contains("over-slurm.md", "no manager can be carried over");
  }
}
