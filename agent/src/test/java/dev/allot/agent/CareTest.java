package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import picocli.CommandLine;

/** The site's programs, scratch folders, and what happens when something does not end. */
class CareTest extends NodeFixture {
  /** A job that works in /tmp shares it with the node. */
  static final class InTheBuild implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "work");
    }
  }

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
  @EnabledOnOs(OS.LINUX)
  void tmpdirIsTheJobsOwnPrivateAndLockedAgainstSystemdsCleanUp() throws Exception {
    startAgent(true);
    Run.Builder run =
        run(
            1,
            "[ $TMPDIR = $SLURM_TMPDIR ] && stat -c %a $TMPDIR; flock -n $TMPDIR/.. true || flock -n $ALLOT_SCRIPT_DIR true || echo locked");
    run.getLaunchBuilder().getInvocationBuilder().putEnvironment("TMPDIR", "/of/the/login/host");

    service.put(run);

    service.awaitEnd(1);
    assertThat(text("slurm-1.out").lines()).containsExactly("700", "locked");
  }

  @Test
  void aScratchNameThatSomeoneHasTakenIsNotUsed() throws Exception {
    startAgent(true);
    Run.Builder run = run(1, "dirname $TMPDIR >>homes; touch $TMPDIR/file");
    service.put(run);
    service.awaitEnd(1);
    service.dropAndAwait(1);
    Path bait = Files.createDirectory(folder.resolve("bait"));
    Path taken = Files.createSymbolicLink(Path.of(text("homes").strip()), bait);
    try {
      service.put(run);

      assertThat(awaitLines("homes", 2).getLast()).startsWith("/tmp/allot-job-1.1-");
      FakeNodeService.eventually(() -> Files.notExists(Path.of(awaitLines("homes", 2).getLast())));
      assertThat(bait).isEmptyDirectory();
    } finally {
      Files.delete(taken);
    }
  }

  @Test
  void everyPrologAndEpilogRunsInOrderAndKnowsTheOwnerAndTheGpus() throws Exception {
    String tell =
        "echo $SLURM_SCRIPT_CONTEXT $SLURM_JOB_UID:$SLURM_JOB_GID $SLURM_JOB_WORK_DIR $CUDA_VISIBLE_DEVICES >>log";
    startWith(
        hook("prolog", "echo first >>log"),
        hook("prolog", tell),
        hook("epilog", "exit 1"),
        hook("epilog", tell));
    Run.Builder run = run(1, "echo $(id -u):$(id -g) >ids");
    run.getSharesBuilder(0).addGpuIndices(0);

    service.put(run);

    assertThat(service.awaitEnd(1).getNodeFault()).contains("epilog of job 1 exited with status 1");
    String facts = " " + text("ids").strip() + " " + work + " 0";
    assertThat(text("log").lines())
        .containsExactly("first", "prolog_slurmd" + facts, "epilog_slurmd" + facts);
  }

  @Test
  void noHookRunsForAnOwnerWithoutAUidAndTheNodeIsNotBlamed() throws Exception {
    startWith(hook("prolog", "touch ran"), hook("epilog", "touch ran"));
    Run.Builder run = run(1, "touch ran");
    run.getLaunchBuilder().getJobBuilder().setOwner("no-such-user-here");

    service.put(run);

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getCause, RunEnd::getNodeFault)
        .containsExactly(EndCause.END_CAUSE_LAUNCH_FAILED, "");
    assertThat(service.awaitEnd(1).getMessage()).contains("not known");
    assertThat(work).isEmptyDirectory();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aJobInACgroupHasATmpAndASharedMemoryOfItsOwnThatGoWithIt(
      @TempDir(factory = InTheBuild.class) Path outsideTmp) throws Exception {
    assumeTrue(
        folder.startsWith("/tmp") && !outsideTmp.startsWith("/tmp"),
        "needs a checkout outside /tmp");
    assumeTrue(new ProcessBuilder("unshare", "-m", "true").start().waitFor() == 0, "may not mount");
    hardware =
        new Hardware(List.of(), List.of(), ConfinementTest.fakeTree(outsideTmp, "cpuset memory"));
    work = outsideTmp;
    String name = folder.getFileName() + ".left";
    startWith(hook("epilog", "ls -d " + folder + " >epilog"));

    service.put(
        run(
            1,
            "touch /tmp/%1$s /dev/shm/%1$s $TMPDIR/file && [ ! -e %2$s ] && echo $ALLOT_SCRIPT_DIR $TMPDIR >own"
                .formatted(name, folder)));

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getExitCode, RunEnd::getNodeFault)
        .containsExactly(0, "");
    assertThat(text("epilog").strip()).isEqualTo(folder.toString());
    assertThat(
            List.of(
                ("/tmp/" + name + " /dev/shm/" + name + " " + text("own").strip()).split(" ", -1)))
        .hasSize(4)
        .allSatisfy(path -> assertThat(Path.of(path)).doesNotExist());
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
    Path program =
        Files.writeString(
            Files.createTempFile(folder, flag, ""), "#!/bin/sh\ncd " + work + "\n" + body);
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    return "--" + flag + "=" + program;
  }
}
