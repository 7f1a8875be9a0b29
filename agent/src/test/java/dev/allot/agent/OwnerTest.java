package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.internal.v1.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What a root agent gives a job of its owner's, and keeps from it of its own. */
@EnabledOnOs(OS.LINUX)
class OwnerTest extends NodeFixture {
  @BeforeEach
  void openTheWorkingDirectory() throws IOException {
    assumeTrue(ME.equals("root"), "only root can act as another user");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @Test
  void aJobHasItsOwnersLimitsAndNotTheAgents() throws Exception {
    startAgent(false);
    Path limits =
        Files.writeString(
            folder.resolve("limits.conf"), "nobody soft nofile 333\nnobody hard nofile 444\n");
    usePam("session required pam_limits.so conf=" + limits);
    service.put(runAs("nobody", 1, "ulimit -Sn; ulimit -Hn"));
    service.put(runAs("daemon", 2, "ulimit -Sn"));

    assertThat(awaitLines("slurm-1.out", 2)).containsExactly("333", "444");
    // The agent's own is higher, since a JVM raises it to the hard limit.
    assertThat(awaitLines("slurm-2.out", 1)).containsExactly("1024");
  }

  @Test
  void aJobDoesNotStartIfPamRefusesItsLimits() throws Exception {
    startAgent(false);
    usePam("session required pam_deny.so");
    stopAgent();
    startAgent(false);
    service.put(runAs("nobody", 1, "true"));

    assertThat(service.awaitEnd(1).getMessage()).contains("resource limits", "pam/allot");
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void aLinkAsTheOutputPathWritesOnlyWhereTheOwnerCould() throws Exception {
    startAgent(false);
    Path closed = Files.createDirectory(folder.resolve("closed"));
    Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("rwxrwxr-x"));
    Path kept = Files.writeString(closed.resolve("kept"), "root's own");
    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rw-rw-r--"));
    Files.createSymbolicLink(work.resolve("slurm-1.out"), kept);
    Files.createSymbolicLink(work.resolve("slurm-2.out"), closed.resolve("new"));
    Files.createSymbolicLink(work.resolve("folder"), closed);
    Files.createSymbolicLink(work.resolve("slurm-4.out"), work.resolve("own"));
    List<Run.Builder> refused =
        List.of(
            runAs("nobody", 1, "echo x"), runAs("nobody", 2, "echo x"), runAs("nobody", 3, "true"));
    refused.getLast().getLaunchBuilder().getJobBuilder().setStderrPath("folder/errors");

    for (Run.Builder run : refused) {
      service.put(run);
      assertThat(service.awaitEnd(run.getId().getJob()).getMessage())
          .contains("as 'nobody': Permission denied");
    }
    service.put(runAs("nobody", 4, "echo followed"));

    assertThat(awaitLines("own", 1)).containsExactly("followed");
    assertThat(Files.readString(kept, UTF_8)).isEqualTo("root's own");
    assertThat(closed.toFile().list()).containsExactly("kept");
  }

  @Test
  void aJobCanUseNoFileOfAnothersInASpoolThatItCanEnter() throws Exception {
    Path spool = Files.createDirectory(folder.resolve("spool"));
    Files.setPosixFilePermissions(spool, PosixFilePermissions.fromString("rwxr-xr-x"));
    startAgent(false);
    Run.Builder first = runAs("nobody", 1, AWAIT_GO);
    first.getLaunchBuilder().getInvocationBuilder().setLoginEnvironment(true);
    service.put(first);
    service.awaitStart(1);
    Run.Builder second =
        runAs("daemon", 2, "for f; do if [ -r $f ] || [ -w $f ]; then echo $f; fi; done");
    try (Stream<Path> files = Files.walk(spool)) {
      files.forEach(
          file -> second.getLaunchBuilder().getInvocationBuilder().addArgs(file.toString()));
    }
    service.put(second);
    service.awaitEnd(2);
    go();

    assertThat(second.getLaunch().getInvocation().getArgsList())
        .anyMatch(file -> file.endsWith("1.1.claimed"));
    assertThat(text("slurm-2.out").lines()).containsExactly(spool.toString());
  }

  @Test
  void sshIsAdmittedOnlyWhileTheUserHasAJobHereAlsoWithoutTheAgent() throws Exception {
    startAgent(false);
    assertThat(ssh("nobody")).contains("nobody has no job running on this node");
    service.put(runAs("nobody", 1, AWAIT_GO));
    service.awaitStart(1);
    stopAgent();

    assertThat(ssh("nobody")).isEqualTo("admitted");
    for (String other : List.of("daemon", "nobod", "*", "nobody\n")) {
      assertThat(ssh(other)).contains("has no job");
    }
    go();
    FakeNodeService.eventually(() -> ssh("nobody").contains("has no job"));
  }

  @Test
  void anAdmittedSessionEndsWithItsJob() throws Exception {
    startAgent(false);
    service.put(runAs("nobody", 1, AWAIT_GO));
    service.awaitStart(1);
    // The shell stands in for sshd, which calls the helper and then starts the user's shell.
    Process session =
        new ProcessBuilder(
                "sh",
                "-c",
                "PAM_TYPE=open_session PAM_USER=nobody src/main/scripts/allot-admit-ssh $0 || exit; setsid sleep 999 & echo $!; wait",
                folder.resolve("spool").toString())
            .start();
    String shell = session.inputReader(UTF_8).readLine();
    assertThat(isAlive(shell)).isTrue();

    go();

    service.awaitEnd(1);
    FakeNodeService.eventually(() -> !session.isAlive() && !isAlive(shell));
  }

  @Test
  void aRunWhoseSupervisorDiedAdmitsNobody() throws Exception {
    startAgent(false);
    service.put(runAs("nobody", 1, "echo $PPID\n" + AWAIT_GO));
    service.awaitStart(1);
    stopAgent();

    long supervisor = Long.parseLong(awaitLines("slurm-1.out", 1).getFirst());
    ProcessHandle.of(supervisor).orElseThrow().destroyForcibly();

    FakeNodeService.eventually(() -> ssh("nobody").contains("has no job"));
    go();
  }

  @Test
  void withoutASpoolOrAUserOnlyRootIsAdmitted() throws Exception {
    assertThat(ssh("root")).isEqualTo("admitted");
    assertThat(ssh("nobody")).contains("cannot be read");
    assertThat(ssh("")).contains("PAM_USER is not set");
  }

  private Run.Builder runAs(String owner, long job, String body) {
    Run.Builder run = run(job, body);
    run.getLaunchBuilder().getJobBuilder().setOwner(owner);
    return run;
  }

  private void usePam(String line) throws IOException {
    Files.writeString(folder.resolve("spool/pam/allot"), line + "\n");
  }

  /** Runs the helper as pam_exec does. */
  private String ssh(String user) throws IOException, InterruptedException {
    ProcessBuilder helper =
        new ProcessBuilder("src/main/scripts/allot-admit-ssh", folder.resolve("spool").toString());
    helper.environment().clear();
    helper.environment().put("PAM_TYPE", "account");
    helper.environment().put("PAM_USER", user);
    Process process = helper.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0 ? "admitted" : said;
  }
}
