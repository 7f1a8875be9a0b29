package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.ChoosyMailServer;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * An administrator's work through a year, with the real commands, on a site with several partitions
 * and GPUs.
 */
@Tag("clusters")
@Execution(ExecutionMode.SAME_THREAD)
class SiteYearTest {
  private static final String SITE =
      """
      DefMemPerCPU=100
      Licenses=matlab:4
      NodeName=n[1-3] CPUs=4 RealMemory=4000
      NodeName=g1 CPUs=4 RealMemory=4000 Gres=gpu:h100:1,gpu:h100_3g.40gb:2
      PartitionName=b1 Nodes=n1 MaxTime=3:00:00 DefaultTime=5 Default=YES TRESBillingWeights="CPU=2"
      PartitionName=b2 Nodes=n[1-3] MaxTime=1-0
      PartitionName=gpu Nodes=g1 DefaultTime=5
      """;
  private static final String PAST =
      """
      JobIDRaw|User|Account|Partition|Submit|Start|End|State|AllocTRES|NodeList|JobName
      9001|ada|past|b1|2021-01-31T21:00:00|2021-01-31T22:00:00|2021-01-31T23:00:00|REQUEUED|cpu=2,mem=1G,node=1|n1|a|b
      9001|ada|past|b1|2021-01-31T23:00:00|2021-01-31T23:00:00|2021-02-01T02:00:00|COMPLETED|cpu=2,mem=1G,node=1|n2|a|b
      9002|bob|past|gpu|2021-02-02T00:00:00|2021-02-02T00:00:00|2021-02-02T01:00:00|FAILED|cpu=1,gres/gpu=1,gres/gpu:h100=1,node=1|g1|c
      9003|bob|past|gpu|2021-02-02T00:00:00|2021-02-02T00:00:00|Unknown|RUNNING|cpu=1,node=1|g1|d
      """;

  private static ChoosyMailServer smtp;
  private static Up cluster;
  private static Path work;

  @BeforeAll
  static void start() throws Exception {
    work = Scratch.folder("site-year");
    Files.writeString(work.resolve("slurm.conf"), SITE);
    smtp = new ChoosyMailServer();
    cluster =
        new Up(
            Product.HOME.resolve("allot"),
            work,
            Map.of(
                "TZ",
                "UTC",
                "ALLOT_NOTICES_SMTP",
                "smtp://127.0.0.1:" + smtp.port(),
                "ALLOT_NOTICES_MAILFROM",
                "allot@example.org",
                "ALLOT_NOTICES_INVESTIGATORS",
                "true"),
            "--slurm-conf=slurm.conf",
            "--database-url=" + TestDatabases.create());
    cluster.admin.createAccount("lab", "", Product.USER);
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
    smtp.close();
  }

  private static String run(String commands) throws IOException {
    return cluster.shell(work, "export TZ=UTC; " + commands);
  }

  private static void await(String commands, String output) {
    Waiting.await().untilAsserted(() -> assertThat(run(commands)).isEqualTo(output));
  }

  @Test
  void rulesRouteRewriteWarnAndRefuse() throws IOException {
    Files.writeString(
        work.resolve("rules.yaml"),
        """
        kind: Policy
        rules:
          - {name: buckets, when: "job.timeLimit > duration('3h')", set: {partition: "'b2'"}}
          - {name: slices, when: "job.gpuType == 'h100'", set: {gpuType: "'h100_3g.40gb'"}, warn: It gets a slice.}
          - {name: types, when: "job.gpus > 0 && job.gpuType == ''", refuse: Name a type.}
        """);
    run("allot apply -f rules.yaml");

    assertThat(
            run(
                "j=$(sbatch --parsable -H -p gpu --gpus=h100_3g.40gb:1 --wrap true); scontrol update job=$j Gres=gpu:h100:1"))
        .contains("It gets a slice.");
    assertThat(run("allot policy")).contains("partition='b2'");
    assertThat(run("allot plan -t 5:00:00 --wrap true")).contains("buckets set partition to b2");
    assertThat(run("! sbatch -p gpu --gpus=1 --wrap true")).contains("Name a type.");
    assertThat(
            run(
                "sbatch -W -J slice -p gpu --gpus=h100:1 --wrap true; sacct -nXP --name slice -o AllocTRES"))
        .contains("It gets a slice.", "gres/gpu:h100_3g.40gb=1");

    run("allot delete rule types");
    assertThat(run("allot policy")).contains("slices").doesNotContain("Name a type");
  }

  @Test
  void aCourseSpendsItsBudgetAndTheHelpDeskSeesWhy() throws Exception {
    cluster.admin.createAccount(
        "course",
        "'coordinators': ['teacher'], 'terms': {'budget': {'billing': 100}}",
        Product.USER);
    run(
        "allot import jobs "
            + past(
                "9100|"
                    + Product.USER
                    + "|course|b1|2022-01-01T00:00:00|2022-01-01T00:00:00|2022-01-01T00:46:00|COMPLETED|billing=2,cpu=1,node=1|n1|old"));
    await("allot budgets -A course --csv | tail -1 | cut -d, -f5-7", "billing,100,92");
    String id = run("sbatch --parsable -A course -t 5 --wrap true");
    String desk = "export ALLOT_TOKEN=" + cluster.admin.as("desk", Role.ROLE_STAFF).token() + "; ";

    assertThat(run(desk + "allot why " + id)).contains("budget of 100 minutes", "92 are spent");
    assertThat(run(desk + "squeue -h -o %r -j " + id)).isEqualTo("AssocGrpBillingMinutes");
    assertThat(run(desk + "! allot budgets reset -A course")).contains("staff");
    Waiting.await()
        .until(() -> smtp.taken.contains("teacher: The budget of course is nearly spent"));

    run("allot budgets reset -A course");
    assertThat(cluster.admin.awaitEnd(id).getBilling()).isEqualTo(2);
  }

  @Test
  void anAwardThatIsFarBehindAndAboutToEndIsMailedAbout() throws Exception {
    cluster.admin.createAccount("slow", "'coordinators': ['pi']");
    LocalDate end = LocalDate.now(ZoneOffset.UTC).plusDays(9);
    cluster.admin.call(
        "POST",
        "awards",
        "{'name': 'late', 'account': 'slow', 'startDate': '%s', 'endDate': '%s', 'coreYears': 1}"
            .formatted(end.minusDays(200), end));

    Waiting.await()
        .untilAsserted(
            () ->
                assertThat(smtp.taken.stream().filter(mail -> mail.startsWith("pi")))
                    .containsExactlyInAnyOrder(
                        "pi: The award late is far behind its target",
                        "pi: The award late ends on " + end));
  }

  @Test
  void aReservationReplacesANodeWhoseOutageIsOnRecord() throws IOException {
    run(
        "scontrol create reservation ReservationName=r StartTime=now+1day Duration=60 NodeCnt=1 Nodes=n[2-3] Licenses=matlab:2 Users=ada; allot nodes drain n2 --reason 'bad fan'");
    await("scontrol show reservation r | grep -o ' Nodes=[^ ]*'", "Nodes=n3");

    assertThat(run("scontrol update ReservationName=r Users+=bob; scontrol show reservation r"))
        .contains("Users=ada,bob", "Licenses=matlab:2");
    assertThat(
            run(
                "allot nodes resume n2 >/dev/null; sacctmgr -nP show event nodes=n2 format=NodeName,State,Reason,User"))
        .isEqualTo("n2|DRAIN|bad fan|" + Product.USER);
  }

  @Test
  void aReservationByCountOrOfLicencesAloneIsAppliedFromYaml() throws IOException {
    Files.writeString(
        work.resolve("reservations.yaml"),
        """
     - {kind: Reservation, name: cores, choice: {cpus: 6, partition: b2}, startTime: now+5days, duration: 1h, access: {users: [ada]}}
     - {kind: Reservation, name: seats, licences: {matlab: 3}, startTime: now+5days, duration: 1h, access: {users: [ada]}}
     """);

    assertThat(
            run(
                "allot apply -f reservations.yaml; allot reservations --yaml | allot apply -f -; scontrol show reservation"))
        .contains("CoreCnt=6", "Licenses=matlab:3");
  }

  @Test
  void everyAttemptAndTheCauseOfACancelAreOnRecord() throws Exception {
    String id = run("sbatch --parsable --wrap 'touch attempt$SLURM_RESTART_COUNT; sleep 600'");
    Waiting.await().until(() -> Files.exists(work.resolve("attempt")));
    run("scontrol requeue " + id);
    Waiting.await().until(() -> Files.exists(work.resolve("attempt1")));
    run("allot cancel --reason 'wrong input' " + id);
    cluster.admin.awaitEnd(id);

    assertThat(run("sacct -DnXP -o State,SystemComment -j " + id))
        .matches("REQUEUED\\|\nCANCELLED by \\w+\\|wrong input");
    assertThat(run("sacct -nXP -o State -j " + id)).startsWith("CANCELLED");
    assertThat(run("sacct -nXP -s RQ -o State -j " + id)).isEqualTo("REQUEUED");
  }

  @Test
  void pastJobsComeIntoTheHistoryAndTheReportsOnce() throws Exception {
    Files.writeString(
        work.resolve("past.txt"),
        PAST.replace("9002|", "broken|line\n9002|").replace("\n", "\r\n"));
    assertThat(run("! allot import jobs past.txt")).contains("line 4", "--skip-bad-lines");
    assertThat(run("allot import jobs past.txt --skip-bad-lines"))
        .contains("line 4", "Imported 2 of 3 jobs");
    assertThat(run("allot import jobs past.txt --skip-bad-lines"))
        .contains("Imported 0 of 3 jobs; 2 were there");
    assertThat(run("! allot import jobs past.txt --skip-bad-lines --time-zone Europe/Oslo"))
        .contains("another time zone");
    assertThat(run("sacct -DnXP -j 9001 -o State")).isEqualTo("REQUEUED\nCOMPLETED");

    assertThat(
            run(
                "sacct -a -nXP -s R -S 2021-01-31T22:30 -E 2021-01-31T22:30 -o JobID,NodeList,JobName --delimiter=,"))
        .isEqualTo("9001,n1,a|b");
    assertThat(run("sacct -a -DnXP -T -S 2021-02-01 -E 2021-03-01 -o JobID,Elapsed"))
        .isEqualTo("9001|02:00:00\n9002|01:00:00");
    assertThat(run("allot report --year 2021 --by month --csv | cut -d, -f1,3,5").lines())
        .containsExactly("Month,CPU-hours,GPU-hours", "2021-01,4,0", "2021-02,5,1");
    assertThat(
            run("sreport -nP -t hours user top start=2021-01-01 end=2022-01-01 format=login,used"))
        .isEqualTo("ada|8\nbob|1");

    run("allot report all --year 2021 --html year.html --xlsx year.xlsx");
    assertThat(work.resolve("year.html")).content().contains("<svg", "Usage by GPU type", "h100");
    try (ReadableWorkbook workbook = new ReadableWorkbook(work.resolve("year.xlsx").toFile())) {
      assertThat(workbook.getFirstSheet().read().get(2).getCell(2).asNumber())
          .isEqualByComparingTo("5");
    }
  }

  @Test
  void theCommandLineOfOpenXdmodListsEndedJobsWithNoWarning() throws IOException {
    run(
        "allot import jobs "
            + past(
                "9200|ada|past|b1|2020-05-01T00:00:00|2020-05-01T01:00:00|2020-05-01T02:00:00|TIMEOUT|cpu=2,mem=1G,node=1|n1|old"));

    assertThat(
            run(
                """
        sacct --clusters allot --allusers --parsable2 --noheader --allocations --duplicates \
        --format jobid,jobidraw,cluster,partition,qos,account,group,gid,user,uid,submit,eligible,start,end,elapsed,exitcode,state,nnodes,ncpus,reqcpus,reqmem,reqtres,alloctres,timelimit,nodelist,jobname \
        --starttime 2020-05-01T00:00:00 --endtime 2020-05-01T23:59:59"""))
        .hasLineCount(1)
        .startsWith("9200|9200|allot|b1|")
        .contains("|2020-05-01T02:00:00|01:00:00|", "|TIMEOUT|1|2|2|")
        .endsWith("|n1|old");
  }

  private static Path past(String row) throws IOException {
    return Files.writeString(
        Files.createTempFile(work, "past", ".txt"),
        PAST.lines().findFirst().orElseThrow() + "\n" + row + "\n");
  }
}
