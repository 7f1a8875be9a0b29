package dev.allot.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.client.apply.SiteDocuments;
import dev.allot.simulator.replay.EstimateScorer;
import dev.allot.simulator.replay.Replay;
import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.replay.Scenario;
import dev.allot.simulator.site.PolicyChoice;
import dev.allot.simulator.site.Scenarios;
import dev.allot.simulator.workload.WorkloadLog;
import dev.allot.slurm.imports.SlurmImport;
import dev.allot.slurm.site.SiteFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays of small exports under a site's own settings, with schedules worked out by hand. */
class SiteReplayTest {
  private static final String HEADER =
      "JobID|User|Account|Partition|QOS|Submit|ElapsedRaw|Timelimit|AllocTRES|ReqTRES\n";
  private static final long BEGIN = Instant.parse("2030-01-07T00:00:00Z").getEpochSecond();

  private static final String CONF =
      """
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU_Memory
      NodeName=c[1-2] CPUs=4 RealMemory=8192
      NodeName=g1 CPUs=4 RealMemory=8192 Gres=gpu:a100:1,gpu:t4:1
      PartitionName=cpu Nodes=c[1-2] Default=YES MaxTime=120
      PartitionName=gpu Nodes=g1
      """;

  /** Each job but the first of a pair waits for something other than CPUs. */
  private static final String MIXED =
      HEADER
          + job(1, "cpu", 0, 100, "cpu=2,mem=12G,node=2")
          + job(2, "cpu", 1, 100, "cpu=1,mem=2.50G,node=1")
          + job(3, "gpu", 2, 100, "cpu=1,gres/gpu:a100=1,gres/gpu=1,mem=1G,node=1")
          + job(4, "gpu", 3, 100, "cpu=1,gres/gpu:a100=1,gres/gpu=1,mem=1G,node=1")
          + job(5, "gpu", 4, 50, "cpu=1,gres/gpu:a100=1,gres/gpu=1,mem=1G,node=1")
              .replace("|\n", "|cpu=1,gres/gpu=1\n");

  private static final List<String> MIXED_RUNS =
      List.of("1:0-100", "2:100-200", "3:2-102", "4:102-202", "5:4-54");

  private static final String ONE_NODE =
      """
      kind: Node
      name: n1
      capacity: {cpus: 4, memoryMib: 8G}
      """;

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private static String job(int id, String partition, long submit, long run, String resources) {
    return "%d|ada|physics|%s|normal|%d|%d|01:00:00|%s|\n"
        .formatted(id, partition, BEGIN + submit, run, resources);
  }

  static Stream<String> savedInOtherWays() {
    return Stream.of(
        MIXED,
        "\ufeff" + MIXED.replace("\n", "\r\n"),
        MIXED.replace('|', ';'),
        MIXED.replace('|', '\t'),
        MIXED.replaceAll("cpu=[^|\n]*", "\"$0\"").replace('|', ','));
  }

  @ParameterizedTest
  @MethodSource("savedInOtherWays")
  void jobsNeedTheirPartitionNodesMemoryAndGpus(String export) throws IOException {
    assertThat(replay(export, "--site", file("slurm.conf", CONF))).as(err::toString).isZero();

    assertThat(runs("default")).isEqualTo(MIXED_RUNS);
    assertThat(out.toString()).contains("5 jobs on 3 nodes with 12 processors and 2 GPUs.");
  }

  @Test
  void theImportedFileIsTheSiteOfEveryPolicy() throws IOException {
    Path conf = Path.of(file("slurm.conf", CONF));
    String today =
        file("today.yaml", SiteDocuments.write(SlurmImport.read(List.of(SiteFile.read(conf, "")))));
    String more = file("more.yaml", "{kind: Node, name: c1, capacity: {memoryMib: 16G}}");

    assertThat(replay(MIXED, "--policy", "easy," + today + "," + more)).as(err::toString).isZero();

    assertThat(runs("easy")).isEqualTo(MIXED_RUNS);
    assertThat(runs("today.yaml")).isEqualTo(MIXED_RUNS);
    assertThat(runs("more.yaml")).contains("2:1-101", "4:102-202");
    assertThat(out.toString()).contains("more.yaml: applied on top of today.yaml.");
  }

  @Test
  void aJobWithoutAQosGetsOneThatItsPartitionTakes() throws IOException {
    String conf = file("slurm.conf", CONF.replace("Nodes=g1", "Nodes=g1 AllowQos=gpu"));

    assertThat(replay(MIXED.replace("normal", ""), "--site", conf)).isZero();

    assertThat(runs("default")).isEqualTo(MIXED_RUNS);
  }

  @Test
  void aSecondWholeSiteInheritsNothing() throws IOException {
    String partition = "---\n{kind: Partition, name: batch, nodes: n1%s}";
    String strict = file("strict.yaml", ONE_NODE + partition.formatted(", maxTime: 1m"));
    String free = file("free.yaml", ONE_NODE + partition.formatted(""));
    String export =
        HEADER
            + job(1, "", 0, 10, "cpu=1")
            + job(2, "", 0, 10, "cpu=1").replace("01:00:", "00:01:");

    assertThat(replay(export, "--policy", strict + "," + free)).isZero();

    assertThat(runs("strict.yaml")).containsExactly("2:0-10");
    assertThat(runs("free.yaml")).hasSize(2);
  }

  @Test
  void aFileNeedNotDescribeASite() throws IOException {
    String weights =
        file(
            "qos.yaml",
            "kind: Policy\nweights: {qos: 4000000000}\n---\n"
                + "{kind: Qos, name: high, rank: {priority: 1}}");
    String export =
        HEADER
            + job(1, "any", 0, 100, "cpu=4")
            + job(2, "any", 1, 100, "cpu=4")
            + job(3, "any", 2, 100, "cpu=4")
            + job(4, "any", 3, 100, "cpu=4").replace("normal", "high");

    assertThat(
            replay(
                export.replace("01:00:00", "00:01:40"),
                "--processors=4",
                "--policy",
                "easy," + weights))
        .isZero();

    assertThat(runs("easy")).contains("3:200-300");
    assertThat(runs("qos.yaml")).contains("3:300-400");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requeue                 | 1:150-1150 2:100-150 | 0:02:30",
        "requeue, graceTime: 30s | 1:180-1180 2:130-180 | 0:03:00",
        "suspend                 | 1:0-1050 2:100-150   | 0:00:50",
        "cancel                  | 2:100-150            | 0:00:00"
      })
  void aPreemptedJobBeginsAgainGoesOnOrIsLost(String how, String runs, String worstWait)
      throws IOException {
    String site =
        ONE_NODE
            + "---\n{kind: Partition, name: low, nodes: n1, rank: {preemption: %s}}\n"
                .formatted(how)
            + "---\n{kind: Partition, name: high, nodes: n1, rank: {tier: 1}}\n";
    String export =
        HEADER + job(1, "low", 0, 1000, "cpu=4,mem=1G") + job(2, "high", 100, 50, "cpu=4,mem=1G");

    assertThat(replay(export, "--policy", file("site.yaml", site))).as(err::toString).isZero();

    assertThat(runs("site.yaml")).containsExactly(runs.split(" "));
    assertThat(out.toString())
        .containsPattern("Preemptions +1\n")
        .containsPattern("Worst wait +" + worstWait);
  }

  @Test
  void jobsThatAreNotRunAreCountedByCause() throws IOException {
    String site =
        ONE_NODE
            + """
            ---
            - {kind: Partition, name: main, nodes: n1, maxTime: 2h}
            - {kind: Partition, name: shut, nodes: n1, paused: true}
            - {kind: Qos, name: normal, perUser: {runningJobs: 1}}
            - {kind: Reservation, name: nightly, nodes: n1, startTime: "2030-01-07T00:30:00Z",
               duration: 23h, repeat: daily, timeZone: UTC}
            """;
    String export =
        HEADER
            + job(1, "main", 0, 100, "cpu=1").replace("01:00:", "00:10:")
            + job(2, "main", 0, 100, "cpu=1").replace("01:00:", "00:10:")
            + job(3, "main", 0, 100, "cpu=1")
            + job(4, "main", 0, 100, "cpu=1").replace("01:00:00", "Partition_Limit")
            + job(5, "main", 0, 100, "cpu=1").replace("01:00:", "03:00:")
            + job(6, "<gone>", 0, 100, "cpu=1")
            + job(7, "main", 0, 100, "cpu=1,mem=9G")
            + job(8, "shut", 0, 100, "cpu=1")
            + job(9, "main", 0, 100, "cpu=1,mem=much");

    assertThat(replay(export, "--policy", file("site.yaml", site))).as(err::toString).isZero();

    assertThat(runs("site.yaml")).containsExactly("1:0-100", "2:100-200", "3:84600-84700");
    assertThat(out.toString())
        .contains(
            "1 refused for the time limit. The first was job 5",
            "1 refused for the partition. The first was job 6",
            "1 refused for the resources. The first was job 7",
            "Skipped 1: an amount")
        .containsPattern("could never start .* job 4")
        .containsPattern("could never start .* job 8")
        .containsPattern("Jobs not run +5\n");
    assertThat(folder.resolve("out.html")).content().doesNotContain("<gone>", "NaN");
  }

  @Test
  void nextYearsAwardsReplaceThisYears() throws IOException {
    String awards =
        """
        - {kind: Award, name: p%1$d, account: physics, startDate: %1$d-04-01, coreYears: %2$d}
        - {kind: Award, name: c%1$d, account: chem, startDate: %1$d-04-01, coreYears: %3$d}
        """;
    String today =
        file(
            "today.yaml",
            ONE_NODE
                + "---\n- {kind: Account, name: physics, members: [ada]}\n"
                + awards.formatted(2030, 3, 1));
    StringBuilder export = new StringBuilder(HEADER);
    for (int id = 1; id <= 2000; id++) {
      String job = job(id, "", 0, 3600, "cpu=1");
      export.append(id % 2 == 0 ? job : job.replace("ada|physics", "bob|chem"));
    }

    assertThat(
            replay(
                export.toString(),
                "--policy",
                today + "," + file("next.yaml", awards.formatted(2031, 1, 3))))
        .as(err::toString)
        .isZero();

    assertThat(out.toString())
        .containsPattern("Account \\(today.yaml\\).*\nphysics +75.0% +7\\d\\.\\d%")
        .containsPattern("Account \\(next.yaml\\).*\nchem +75.0% +7\\d\\.\\d%")
        .contains("next.yaml: awards that end before the latest begins are left out (2).");
  }

  @Test
  void sharesAndAMembersLimitApply() throws IOException {
    String site =
        ONE_NODE
            + """
            ---
            - {kind: Account, name: chem}
            - {kind: Account, name: physics, terms: {shares: 3},
               members: [{user: ada, terms: {perUser: {cpus: 1}}}]}
            """;
    String export = HEADER + job(1, "", 0, 100, "cpu=1") + job(2, "", 0, 100, "cpu=1");
    String file = file("site.yaml", site);

    assertThat(replay(export, "--site", file)).as(err::toString).isZero();

    assertThat(runs("default")).containsExactly("1:0-100", "2:100-200");
    assertThat(out.toString()).containsPattern("physics +75.0%");
    assertThat(replay(export.replace("User|", "UID|").replace("ada", "7"), "--site", file))
        .isEqualTo(2);
    assertThat(err.toString()).contains("export with the column User");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{kind: Policy, wieghts: {}}                              | bad.yaml:1",
        "{kind: Policy, weights: {age: -1}}                       | bad.yaml: policy.weights.age",
        "{kind: Partition, name: p, nodes: n1}                    | no file gives the nodes' capacity",
        "{kind: Qos, name: normal, perUser: {gpus: 1}}            | no file gives the nodes' capacity",
        "{kind: Partition, name: batch, manager: torque}          | cannot model the manager",
        "{kind: Node, name: n1, capacity: {cpus: 4}}              | leave out --processors",
        "{kind: Node, name: n1, capacity: {gpus: 4}}              | cpus: is missing",
        "{kind: Account, name: a, parent: b}                      | do not lead to root",
        "{kind: Award, name: a, account: typo, coreYears: 1}      | neither the settings nor the log",
        "{kind: Programme, halfLife: 1s}                          | programme.halfLife",
        "{kind: RecentUsage, account: physics, cpu: 5}            | user: is missing"
      })
  void whatCannotBeReplayedIsRefused(String document, String words) throws IOException {
    assertThat(replay(MIXED, "--processors=4", "--policy", "easy," + file("bad.yaml", document)))
        .isEqualTo(2);

    assertThat(err.toString()).contains(words).hasLineCount(1);
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }

  @Test
  void aFaultOfTheSiteNamesItsFile() throws IOException {
    assertThat(
            replay(MIXED, "--processors=4", "--site", file("site.yaml", "{kind: Qos, name: a b}")))
        .isEqualTo(2);

    assertThat(err.toString()).contains("site.yaml: qos.name");
  }

  /** Every kind of preemption at once, with limits and a reservation. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aBusySiteRunsEachJobForItsTimeAndNeverOverbooks(int seed) throws IOException {
    String site =
        """
        - {kind: Node, name: "n[1-4]", capacity: {cpus: 4, memoryMib: 16G, gpus: 1}}
        - {kind: Partition, name: p0, nodes: ALL, rank: {preemption: requeue, graceTime: 20s}}
        - {kind: Partition, name: p1, nodes: "n[1-3]", rank: {tier: 1, preemption: suspend}}
        - {kind: Partition, name: p2, nodes: "n[2-4]", rank: {tier: 2, preemption: cancel}}
        - {kind: Partition, name: p3, nodes: ALL, rank: {tier: 3}}
        - {kind: Qos, name: normal, perUser: {cpus: 8, submittedJobs: 30}}
        - {kind: Reservation, name: r, nodes: n1, duration: 1h, repeat: daily, timeZone: UTC}
        """;
    Random random = new Random(seed);
    StringBuilder export = new StringBuilder(HEADER);
    for (int id = 1; id <= 500; id++) {
      String resources =
          "cpu=%d,gres/gpu=%d,mem=%dG"
              .formatted(1 + random.nextInt(6), random.nextInt(5) / 4, 1 + random.nextInt(6));
      export.append(
          job(id, "p" + random.nextInt(4), 200L * id, 1 + random.nextInt(1800), resources)
              .replace("ada|physics", "u%d|a%<d".formatted(random.nextInt(4))));
    }
    Scenario scenario =
        new Scenarios(
                WorkloadLog.read(Path.of(file("jobs.txt", export.toString()))),
                new Scenarios.Options(null, null, false, null),
                PolicyChoice.read(List.of(file("site.yaml", site)), List.of()),
                _ -> {})
            .prepare()
            .getFirst()
            .scenario();

    Replay.Result result = Replay.run(scenario, new EstimateScorer(50), _ -> {});

    assertThat(result.preemptions()).isPositive();
    assertThat(result.starts().size() + result.unrun().count()).isEqualTo(500);
    assertThat(result.unrun().sentences()).noneMatch(one -> one.contains("never start"));
    SortedMap<Long, Integer> steps = new TreeMap<>();
    for (ReplayedJob one : result.starts()) {
      long ran = 0;
      for (ReplayedJob.Span run : one.runs()) {
        ran += run.from() >= one.start() ? run.to() - run.from() : 0;
        steps.merge(run.from(), one.job().processors(), Integer::sum);
        steps.merge(run.to(), -one.job().processors(), Integer::sum);
      }
      assertThat(ran).isEqualTo(one.job().run());
    }
    int held = 0;
    for (int step : steps.values()) {
      held += step;
      assertThat(held).isBetween(0, 16);
    }
  }

  @Test
  void aPolicyIsANameOrAFileWhichIsNeverOverwritten() throws IOException {
    assertThat(replay(MIXED, "--policy=fifo")).isEqualTo(2);
    String policy = file("p.yaml", "kind: Policy");
    assertThat(replay(MIXED, "--policy", policy, "--report", policy)).isEqualTo(2);

    assertThat(err.toString()).contains("neither a file nor one of easy, ", "overwrite a policy");
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private int replay(String export, String... options) throws IOException {
    Stream<String> fixed =
        Stream.of(file("jobs.txt", export), "--out", folder.resolve("out.csv").toString());
    return ReplayCommand.run(
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        Stream.concat(fixed, Stream.of(options)).toArray(String[]::new));
  }

  /** Each as "job:start-end". */
  private List<String> runs(String policy) throws IOException {
    return Files.readAllLines(folder.resolve("out.csv")).stream()
        .map(row -> row.split(",", -1))
        .filter(cells -> cells[7].equals(policy))
        .map(cells -> cells[0] + ":" + cells[2] + "-" + cells[3])
        .toList();
  }
}
