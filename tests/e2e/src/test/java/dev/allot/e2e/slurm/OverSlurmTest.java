package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.util.FileSystemUtils;

/** Allot over a real Slurm, with the shipped adapter and settings, beside an agent of its own. */
@Tag("slurm")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OverSlurmTest {
  private static final String USER = "nobody";

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final Path logs;
  private final Path slurm;
  private final Path work;
  private Up up;
  private Client user;

  OverSlurmTest() throws IOException {
    logs = Scratch.folder("over-slurm");
    // The jobs' user may be unable to reach the checkout.
    slurm = Files.createTempDirectory("allot-slurm-");
    work = Files.createDirectory(slurm.resolve("work"));
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @BeforeAll
  void start() throws IOException {
    Child daemons =
        new Child(
            logs,
            Map.of(),
            List.of(
                Product.ROOT.resolve("tests/e2e/src/test/isolated/throwaway-slurm").toString(),
                Objects.requireNonNull(
                    System.getenv("REAL_SLURM"), "Set REAL_SLURM, as .ci/run does"),
                slurm.toString()));
    started.push(daemons);
    daemons.awaitOutput("Slurm is ready");
    Path shipped = Product.HOME.resolve("adapters/slurm");
    Files.copy(
        shipped.resolve("adapter"), slurm.resolve("adapter"), StandardCopyOption.COPY_ATTRIBUTES);
    Path settings =
        Files.writeString(
            logs.resolve("settings.yaml"),
            Files.readString(shipped.resolve("settings.yaml"))
                .replace("/opt/allot/adapters/slurm", slurm.toString())
                .replace("/usr/bin", slurm + "/bin")
                .replace("/var/spool", slurm.toString())
                .replace("poll-interval: 10s", "poll-interval: 1s"));
    Path launcher =
        Files.writeString(
            logs.resolve("launch"),
            "#!/bin/sh\nALLOT_JAVA_OPTIONS='-Dspring.config.import=%s' exec '%s' \"$@\"\n"
                .formatted(settings, Product.HOME.resolve("allot")));
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    up = new Up(launcher, logs, "--nodes=1", "--cpus=1");
    started.push(up);
    user = up.admin.as(USER, Role.ROLE_USER);
    up.shell(
        logs,
        "echo '{kind: Partition, name: slurm, nodes: ALL, manager: slurm}' | allot apply -f -");
    Waiting.await().ignoreExceptions().until(() -> up.admin.node("s2").getName().equals("s2"));
  }

  @AfterAll
  void stop() throws Exception {
    for (AutoCloseable one : started) {
      one.close();
    }
    try (Stream<Path> files = Files.list(slurm)) {
      for (Path log : files.filter(file -> file.toString().endsWith(".log")).toList()) {
        Files.copy(log, logs.resolve(log.getFileName()));
      }
    }
    FileSystemUtils.deleteRecursively(slurm);
  }

  /** First, since the ledger also has the earlier runs of a job that was requeued. */
  @Test
  @Order(1)
  void jobsFromBothSidesRunAndAreCharged() throws IOException {
    String onAgent = up.admin.submit(Client.script(logs, "true"));
    String own =
        submit(
            "#SBATCH -N2 -n2\n"
                + slurm
                + "/bin/srun printenv SLURMD_NODENAME >where; id -un >who; sleep 2");
    String name = "a\" UNAME=root\n99 STATE=Idle;#x";
    Job foreign =
        adopted(
            slurm(
                "sbatch",
                "--parsable",
                "-J",
                name,
                "-n2",
                "-c2",
                "-t5",
                "--wrap",
                "sleep 2; exit 3"));

    assertThat(foreign.getOwner()).isEqualTo(USER);
    assertThat(foreign.getName()).isEqualTo("a' UNAME=root 99 STATE=Idle;#x");
    assertThat(user.awaitEnd(own).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(Files.readAllLines(work.resolve("where"))).containsExactlyInAnyOrder("s1", "s2");
    assertThat(work.resolve("who")).hasContent(USER);
    Job failed = user.awaitEnd(foreign.getId());
    assertThat(failed.getState()).isEqualTo(JobState.JOB_STATE_FAILED);
    assertThat(failed.getExitCode()).isEqualTo(3);
    assertThat(failed.getRunTime().getSeconds()).isGreaterThanOrEqualTo(2);
    assertThat(up.admin.awaitEnd(onAgent).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    up.admin.awaitLedger(failed.getAccount());
    assertThat(up.shell(logs, "allot managers")).containsPattern("slurm +UP ");
  }

  @Test
  void allotDecidesTheOrderAndUsersCannotPassTheGate() throws IOException {
    assertThat(asUser("sbatch", "-p", "allot", "--wrap", "true").awaitExit()).isNotZero();
    up.shell(logs, "allot pause");
    String first = slurm("sbatch", "--parsable", "-n8", "-t5", "--wrap", "echo first >>order");
    String second = slurm("sbatch", "--parsable", "-n8", "-t5", "--wrap", "echo second >>order");
    assertThat(asUser("scontrol", "update", "JobId=" + first, "Partition=allot").awaitExit())
        .isNotZero();
    String held = adopted(first).getId();
    up.shell(logs, "allot hold " + held + "; allot resume");
    user.awaitEnd(adopted(second).getId());
    assertThat(state(first)).isEqualTo("PENDING");
    up.shell(logs, "allot release " + held);
    user.awaitEnd(held);
    assertThat(work.resolve("order")).hasContent("second\nfirst");
  }

  @Test
  void cancellingWorksFromEitherSide() throws IOException {
    Map<String, String> byAllot = threeJobs("a");
    Map<String, String> bySlurm = threeJobs("b");
    up.shell(logs, "allot cancel " + String.join(" ", byAllot.values()));
    for (String id : bySlurm.keySet()) {
      slurm("scancel", id);
    }
    for (Map<String, String> jobs : List.of(byAllot, bySlurm)) {
      jobs.forEach(
          (there, here) -> {
            assertThat(user.awaitEnd(here).getState()).isEqualTo(JobState.JOB_STATE_CANCELLED);
            Waiting.await().until(() -> state(there), "CANCELLED"::equals);
          });
    }
  }

  @Test
  void eachTaskOfAnArrayIsAJob() throws IOException {
    String array = slurm("sbatch", "--parsable", "-a", "1-5:2%2", "-t5", "--wrap", "sleep 1");
    for (String task : List.of("_1", "_3", "_5")) {
      assertThat(user.awaitEnd(adopted(array + task).getId()).getState())
          .isEqualTo(JobState.JOB_STATE_COMPLETED);
    }
  }

  @Test
  void aJobIsLengthenedSignalledSuspendedAndRequeued() throws IOException {
    String there =
        slurm(
            "sbatch",
            "--parsable",
            "-t5",
            "--wrap",
            "trap 'touch signalled' USR1; touch run$SLURM_RESTART_COUNT; while :; do sleep 1; done");
    String here = adopted(there).getId();
    Waiting.await().until(() -> Files.exists(work.resolve("run")));
    user.awaitState(here, JobState.JOB_STATE_RUNNING);
    up.shell(logs, "scontrol update TimeLimit=9 JobId=" + here);
    Waiting.await().until(() -> slurm("squeue", "-h", "-j", there, "-o", "%l"), "9:00"::equals);
    // Before the suspension, which Slurm's node carries out for longer than squeue shows.
    up.shell(logs, "scancel --full --signal=USR1 " + here);
    Waiting.await().until(() -> Files.exists(work.resolve("signalled")));
    up.shell(logs, "scontrol suspend " + here);
    Waiting.await().until(() -> state(there), "SUSPENDED"::equals);
    up.shell(logs, "scontrol resume " + here);
    Waiting.await().until(() -> state(there), "RUNNING"::equals);
    up.shell(logs, "allot requeue " + here);
    Waiting.await().until(() -> Files.exists(work.resolve("run1")));
    up.shell(logs, "allot cancel " + here);
    assertThat(user.awaitEnd(here).getState()).isEqualTo(JobState.JOB_STATE_CANCELLED);
    assertThat(up.shell(logs, "allot managers")).doesNotContain("job-");
  }

  /** Allot's ids by Slurm's: of a running job from each side, and of one that waits in Slurm. */
  private Map<String, String> threeJobs(String file) throws IOException {
    String own = submit("echo $SLURM_JOB_ID >%s; sleep 300".formatted(file));
    String running = slurm("sbatch", "--parsable", "-t5", "--wrap", "sleep 300");
    String waiting = slurm("sbatch", "--parsable", "-t5", "--begin=now+1hour", "--wrap", "true");
    String ownThere =
        Waiting.await()
            .until(() -> Files.readString(work.resolve(file)), text -> text.endsWith("\n"))
            .strip();
    Waiting.await().until(() -> state(running), "RUNNING"::equals);
    return Map.of(
        ownThere, own, running, adopted(running).getId(), waiting, adopted(waiting).getId());
  }

  private String submit(String script) {
    return user.submit(Client.script(work, "#SBATCH -p slurm --mem-per-cpu=100\n" + script));
  }

  private Job adopted(String id) {
    return Waiting.await()
        .until(
            () ->
                user.list(ListJobsRequest.newBuilder()).stream()
                    .filter(job -> job.getComment().equals("Job " + id + " of manager slurm"))
                    .findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  private String state(String id) throws IOException {
    return slurm("squeue", "-h", "-t", "all", "-j", id, "-o", "%T");
  }

  private String slurm(String command, String... arguments) throws IOException {
    Child child = asUser(command, arguments);
    assertThat(child.awaitExit()).as(child.output()).isZero();
    return child.output().strip();
  }

  private Child asUser(String command, String... arguments) throws IOException {
    return new Child(
        work,
        Map.of(),
        Stream.concat(
                Stream.of("/usr/sbin/runuser", "-u", USER, "--", slurm + "/bin/" + command),
                Stream.of(arguments))
            .toList());
  }
}
