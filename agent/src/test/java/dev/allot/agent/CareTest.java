package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.agent.care.CareOptions;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.slurm.values.SignalSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import picocli.CommandLine;

/** The site's programs, scratch folders, and what happens when something does not end. */
class CareTest extends NodeFixture {
  @Test
  void aJobRunsBetweenPrologAndEpilogInAScratchFolderThatIsRemoved() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    Path kept = Files.writeString(work.resolve("kept"), "data");
    startWith(
        "--scratch=" + scratch,
        hook("prolog", "echo \"before $SLURM_JOB_ID $SLURM_JOB_USER $MINE\" >>log"),
        hook("epilog", "echo \"after $SLURM_JOB_EXIT_CODE2 $(ls $SLURM_TMPDIR)\" >>log"));
    Run.Builder run =
        run(
            1,
            "mkdir $SLURM_TMPDIR/d; ln -s $PWD $SLURM_TMPDIR/d; chmod 500 $SLURM_TMPDIR/d; echo job >>log; exit 3");
    run.getLaunchBuilder().getInvocationBuilder().putEnvironment("MINE", "the owner's");

    service.put(run);

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getExitCode, RunEnd::getNodeFault)
        .containsExactly(3, "");
    assertThat(text("log").lines()).containsExactly("before 1 " + ME + " ", "job", "after 3:0 d");
    assertThat(scratch).isEmptyDirectory();
    assertThat(kept).hasContent("data");
  }

  @Test
  void withNoFlagAJobHasAScratchFolderToo() throws Exception {
    startAgent(true);

    service.put(run(1, "echo $SLURM_TMPDIR >name; touch $SLURM_TMPDIR/file"));

    assertThat(service.awaitEnd(1).getExitCode()).isZero();
    assertThat(Path.of(text("name").strip()).getParent()).doesNotExist();
  }

  @Test
  void aFailedPrologKeepsTheJobFromRunningAndBlamesTheNode() throws Exception {
    startWith(hook("prolog", "echo checking; echo /home is not mounted >&2; exit 2"));

    service.put(run(1, "touch ran"));

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getCause, RunEnd::getNodeFault)
        .containsExactly(
            EndCause.END_CAUSE_NODE_DIED,
            "The prolog of job 1 exited with status 2: /home is not mounted");
    assertThat(work.resolve("ran")).doesNotExist();
  }

  @Test
  void anEpilogThatNeverReturnsIsKilledAndTheJobKeepsItsResult() throws Exception {
    startWith("--hook-timeout=1", hook("epilog", "sleep 999 & echo $! >pid; wait"));

    service.put(run(1, "true"));

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getCause, RunEnd::getExitCode, RunEnd::getNodeFault)
        .containsExactly(
            EndCause.END_CAUSE_EXITED, 0, "The epilog of job 1 did not finish within 1 s.");
    FakeNodeService.eventually(() -> !isAlive(text("pid").strip()));
  }

  @Test
  void aSupervisorThatDiesInTheEpilogLosesNoResult() throws Exception {
    startWith(hook("epilog", "echo >>epilogs\n" + AWAIT_GO));
    service.put(run(1, "echo $PPID >supervisor; exit 7"));
    awaitLines("epilogs", 1);

    ProcessHandle.of(Long.parseLong(text("supervisor").strip())).orElseThrow().destroyForcibly();
    go();

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getExitCode, RunEnd::hasSignal)
        .containsExactly(7, false);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void processesThatOutliveKillEndTheJobAndBlameTheNode() throws Exception {
    Path tree = ConfinementTest.fakeTree(folder, "cpuset memory");
    hardware = new Hardware(List.of(), List.of(), tree);
    startWith("--unkillable-timeout=1");

    service.put(run(1, "echo populated 1 >" + tree.resolve("job_1.1/cgroup.events")));

    assertThat(service.awaitEnd(1).getNodeFault()).contains("job 1 outlive KILL");
  }

  @Test
  void anOutputPathThatBlocksFailsItsJobWhileOthersRun() throws Exception {
    new ProcessBuilder("mkfifo", work.resolve("slurm-1.out").toString()).start().waitFor();
    startWith("--launch-timeout=2");

    service.put(run(1, "true"));
    service.put(run(2, "true"));

    assertThat(service.awaitEnd(2).getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
    RunEnd blocked = service.awaitEnd(1);
    assertThat(blocked.getMessage()).contains("within 2 s", "slurm-1.out");
    assertThat(blocked.getByNode()).isFalse();
  }

  @Test
  void aScratchDiskThatTakesNothingFailsTheLaunchThroughTheNodesFault() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    startWith("--scratch=" + scratch);
    Files.delete(scratch);

    service.put(run(1, "true"));

    assertThat(service.awaitEnd(1).getMessage()).contains("scratch folder");
    assertThat(service.awaitEnd(1).getByNode()).isTrue();
  }

  @Test
  void theHealthCheckIsReportedAsItFailsAndPasses() throws Exception {
    Hello hello =
        startWith(
            "--health-interval=1", hook("health-check", "[ -e go ] || { echo no fan; exit 1; }"));

    assertThat(hello.getHealthProblem()).isNotEmpty();
    FakeNodeService.eventually(
        () -> service.health.equals("The health check exited with status 1: no fan"));
    go();
    FakeNodeService.eventually(() -> service.health.isEmpty());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyAnOrderForThisBootRunsTheRebootProgram() throws Exception {
    Hello hello = startWith(hook("reboot-program", "echo >>reboots; exit 1"));

    service.reboot("an earlier boot");
    service.reboot(hello.getBoot());

    FakeNodeService.eventually(() -> service.rebootFailure.contains("exited with status 1"));
    assertThat(text("reboots")).hasLineCount(1);
  }

  @Test
  void theScriptIsWarnedBeforeItsLimit() throws Exception {
    startAgent(true);
    Run.Builder run = run(1, "trap 'exit 9' USR1; echo >up; sleep 999 & wait");
    run.getTimeLimitBuilder().setSeconds(7200);
    run.getLaunchBuilder().getInvocationBuilder().setWarning(SignalSpec.parse("B:USR1@3600"));
    service.put(run);
    awaitLines("up", 1);

    run.getTimeLimitBuilder().setSeconds(3600);
    service.put(run);

    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(9);
  }

  @Test
  void flagsThatCannotWorkAreRefused() {
    assertThatThrownBy(() -> startWith("--prolog=" + work))
        .hasMessageContaining("is not a program");
    assertThatThrownBy(() -> startWith("--health-interval=5"))
        .hasMessageContaining("has no effect");
    assertThatThrownBy(() -> startWith("--scratch=/tmp"))
        .hasMessageContaining("only the agent's user");
  }

  private Hello startWith(String... flags) throws InterruptedException {
    care = CommandLine.populateCommand(new CareOptions(), flags).care();
    return startAgent(true);
  }

  @Test
  void aNodeThatOnlyHeldTheJobTellsItsEpilogNoExitCode() throws Exception {
    startWith(hook("epilog", "echo \"$SLURM_JOB_ID ${SLURM_JOB_EXIT_CODE2-unknown}\" >log"));
    Run.Builder run = run(1, "true").setHolds(true);
    service.put(run);
    service.awaitStart(1);

    service.put(run.setStop(true));

    service.awaitEnd(1);
    assertThat(text("log").lines()).containsExactly("1 unknown");
  }

  private String hook(String flag, String body) throws IOException {
    Path program = Files.writeString(folder.resolve(flag), "#!/bin/sh\ncd " + work + "\n" + body);
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    return "--" + flag + "=" + program;
  }
}
