package dev.allot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobState;
import dev.allot.cli.Main;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Accounts are enforced once they exist, so these tests have a cluster of their own. */
@Tag("clusters")
class AccountCommandsTest {
  private static Up cluster;
  private static Path work;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    work = Scratch.folder("account-commands");
    cluster =
        new Up(
            Product.HOME.resolve("allot"),
            work,
            "--nodes=1",
            "--cpus=2",
            "--database-url=" + TestDatabases.create());
    String[] values = cluster.shell(work, "echo $ALLOT_URL $ALLOT_TOKEN").split(" ", -1);
    environment = Map.of("ALLOT_URL", values[0], "ALLOT_TOKEN", values[1]);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** In this process, since a JVM for each command would take most of the time. */
  private static String run(String command, String input) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of(command.split(" ", -1)),
            environment,
            work,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err);
    assertThat(status).as(command + ": " + err.toString(UTF_8)).isZero();
    return out.toString(UTF_8);
  }

  private static String run(String command) {
    return run(command, "");
  }

  @Test
  void aSiteMovesItsTreeFromSlurmAndThenRunsAwards() throws Exception {
    ranksAsSlurmDid();
    String dump = run("sacctmgr dump one file=-");
    assertThat(run("sacctmgr -i load -", dump)).contains("Nothing new added");
    run("allot apply -f -", run("allot account list --yaml"));
    assertThat(run("sacctmgr dump one file=-")).isEqualTo(dump);

    importsAndReportsAnAward();
    explainsAWaitingJob();
  }

  /** The tree and the factors are those of a recording of Slurm 22.05.8. */
  private static void ranksAsSlurmDid() throws IOException {
    run(
        "sacctmgr -i",
        """
        add account org Fairshare=2
        add account grp Parent=org Fairshare=parent
        add account lab Parent=org Fairshare=2
        add account b
        add user alice Account=grp RawUsage=20000
        add user bob Account=grp Fairshare=3 RawUsage=24000
        add user carol Account=lab
        add user dave Account=b RawUsage=18000
        modify user carol where account=lab set RawUsage=60000
        """);
    assertThat(
            cluster
                .shell(work, "sshare -a -n -P -o Account,User,RawShares,NormShares,FairShare")
                .lines())
        .containsExactly(
            "root|||0.000000|",
            " root|root|1|0.250000|1.000000",
            " b||1|0.250000|",
            "  b|dave|1|1.000000|0.800000",
            " org||2|0.500000|",
            "  grp||parent|0.500000|",
            "   grp|alice|1|0.166667|0.400000",
            "   grp|bob|3|0.500000|0.600000",
            "  lab||2|0.333333|",
            "   lab|carol|1|1.000000|0.200000");
  }

  private static void importsAndReportsAnAward() {
    String sheet =
        "Account;Core-years;Project TB;Prior core-years;PI\r\nrrg-a;1,5;2;0,1;"
            + Product.USER
            + "\r\n";
    String importing =
        "allot award import - --start " + LocalDate.now(ZoneOffset.UTC).minusDays(30);
    assertThat(run(importing + " --dry-run", sheet)).contains("1: rrg-a");
    assertThat(run("allot award list")).doesNotContain("rrg-a");
    run(importing, sheet);
    assertThat(run("allot award import -", run("allot award list --csv")))
        .contains("Unchanged awards  1");
    run("allot apply -f -", run("allot award list --yaml"));
    assertThat(run("allot award status rrg-a"))
        .contains("1.5 core-years", "0.1 under another system");
    assertThat(run("allot award quotas export setquota --file-system project"))
        .startsWith("rrg-a ");
    assertThat(run("allot shares -A rrg-a --csv")).contains("rrg-a,,award,1.5");
    assertThat(run("allot account audit -A rrg-a")).contains("award.");
  }

  private static void explainsAWaitingJob() throws IOException {
    String script = "#!/bin/sh\n#SBATCH -A rrg-a -t 60\nsleep 600\n";
    String running = run("sbatch --parsable -c 1", script).strip();
    Waiting.await()
        .until(() -> cluster.admin.job(running).getState() == JobState.JOB_STATE_RUNNING);
    assertThat(run("allot plan -c 2", script)).contains("Blocked", "Planned");
    String waiting = run("sbatch --parsable -c 2", script).strip();
    assertThat(run("allot why " + waiting)).contains("Blocked", "1 CPU held by 1 job", "Planned");
    assertThat(cluster.shell(work, "sprio -h -o %i")).isEqualTo(waiting);
    run("scancel " + waiting + " " + running);
  }
}
