package dev.allot.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import dev.allot.agent.care.CareOptions;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** How a script is started: by whom, where, with what, and when not at all. */
class LaunchTest extends NodeFixture {
  @Test
  void registersAndRunsAScriptInItsDirectoryWithItsEnvironment() throws Exception {
    Hello hello = startAgent(true);
    Run.Builder run =
        run(
            7,
            """
            echo "$SLURM_JOB_ID $SLURM_CPUS_ON_NODE $SLURMD_NODENAME [$SLURM_ARRAY_TASK_ID] $MINE"
            echo "$1|$2|$(pwd -P)" >&2
            exit 3
            """);
    run.getLaunchBuilder()
        .getInvocationBuilder()
        .addAllArgs(List.of("two words", "$HOME"))
        .putEnvironment("MINE", "kept")
        .putEnvironment("SLURM_ARRAY_TASK_ID", "9");
    service.put(run);

    RunEnd end = service.awaitEnd(7);

    assertThat(List.of(hello.getNode(), hello.getCpus(), hello.getGpuTypesList()))
        .isEqualTo(List.of("n1", 4, List.of("a100")));
    assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
    assertThat(end.getExitCode()).isEqualTo(3);
    assertThat(text("slurm-7.out")).isEqualTo("7 2 n1 [] kept\ntwo words|$HOME|" + work + "\n");
    assertThat(service.awaitStart(7).getStdoutPath()).isEqualTo(work + "/slurm-7.out");
    service.dropAndAwait(7);
    assertThat(folder.resolve("spool/runs")).isEmptyDirectory();
  }

  @Test
  void writesOutputAndErrorsWhereThePatternsSay() throws Exception {
    startAgent(true);
    Files.writeString(work.resolve("test-8.log"), "from an earlier job\n");
    Run.Builder run = run(8, "echo out; echo err >&2");
    run.getLaunchBuilder().getJobBuilder().setStdoutPath("%x-%j.log").setStderrPath("%N.err");
    service.put(run);

    assertThat(service.awaitEnd(8).getExitCode()).isZero();
    assertThat(text("test-8.log")).isEqualTo("out\n");
    assertThat(text("n1.err")).isEqualTo("err\n");
  }

  @Test
  void aJobFromTheApiGetsTheLoginEnvironmentAndTheHome() throws Exception {
    assumeTrue(Files.isDirectory(Path.of(System.getProperty("user.home"))), "needs a home");
    startAgent(true);
    Run.Builder run = run(1, "echo \"$USER\"; test \"$HOME\" -ef . && echo home; command -v ls");
    run.getLaunchBuilder().getInvocationBuilder().clearEnvironment().setLoginEnvironment(true);
    run.getLaunchBuilder().getJobBuilder().clearWorkDir().setStdoutPath(work + "/out");
    service.put(run);

    assertThat(service.awaitEnd(1).getExitCode()).isZero();
    assertThat(text("out")).startsWith(ME + "\nhome\n/");
  }

  @Test
  void aLaunchThatCannotSucceedSaysWhy() throws Exception {
    startAgent(true);
    List<Run.Builder> runs = LongStream.range(0, 6).mapToObj(job -> run(job, "touch ran")).toList();
    runs.get(0).getLaunchBuilder().getJobBuilder().setOwner("no-such-user-here");
    runs.get(1).getLaunchBuilder().getJobBuilder().setWorkDir(work + "/absent");
    runs.get(2).getLaunchBuilder().getJobBuilder().setStdoutPath("absent/out");
    runs.get(3).getLaunchBuilder().setScript("#!/no/such/shell\ntouch ran");
    runs.get(4).getLaunchBuilder().getInvocationBuilder().addArgs("a\0b");
    runs.get(5).getLaunchBuilder().getJobBuilder().setStderrPath("%x".repeat(2000));
    List<String> causes =
        List.of(
            "not known",
            "working directory",
            "Create its folder",
            "interpreter",
            "zero byte",
            "over 4,096");
    runs.forEach(service::put);

    for (int job = 0; job < runs.size(); job++) {
      assertThat(service.awaitEnd(job).getCause()).isEqualTo(EndCause.END_CAUSE_LAUNCH_FAILED);
      assertThat(service.awaitEnd(job).getMessage()).contains(causes.get(job));
      assertThat(service.report(job).hasStart()).isFalse();
    }
    assertThat(work.resolve("ran")).doesNotExist();
  }

  @Test
  void refusesRootUnlessAllowed() throws Exception {
    startAgent(false);
    Run.Builder run = run(1, "touch ran");
    run.getLaunchBuilder().getJobBuilder().setOwner("root");
    service.put(run);

    assertThat(service.awaitEnd(1).getMessage()).contains("--allow-root");
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void rootRunsAndReadsAsTheOwner() throws Exception {
    assumeTrue(ME.equals("root"), "only root can act as another user");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path rootsOwn = Files.writeString(work.resolve("private"), "root's own");
    Files.setPosixFilePermissions(rootsOwn, PosixFilePermissions.fromString("rw-r-----"));
    startAgent(false);
    Run.Builder run = run(1, "id -un; cat private 2>/dev/null");
    run.getLaunchBuilder().getJobBuilder().setOwner("nobody");
    service.put(run);

    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(1);
    assertThat(text("slurm-1.out")).isEqualTo("nobody\n");
    assertThat(Files.getOwner(work.resolve("slurm-1.out")).getName()).isEqualTo("nobody");
    OutputQuery.Builder query = OutputQuery.newBuilder().setOwner("nobody");
    assertThat(service.read(query.setPath(rootsOwn.toString())).end()).contains("denied");
  }

  @Test
  void anOrdinaryUsersAgentRefusesOtherOwners() throws Exception {
    assumeTrue(!ME.equals("root") && !ME.equals("daemon"), "needs an ordinary user");
    startAgent(false);
    Run.Builder run = run(1, "true");
    run.getLaunchBuilder().getJobBuilder().setOwner("daemon");
    service.put(run);

    assertThat(service.awaitEnd(1).getMessage()).contains("not root");
  }

  @Test
  void aSpoolServesOneAgentAtATime() throws Exception {
    startAgent(true);

    assertThatThrownBy(() -> Agent.start(settings(true))).hasMessageContaining("Another agent");
  }

  @Test
  void aSpoolThatItsGroupCanWriteIsRefused() throws Exception {
    Path spool = Files.createDirectory(folder.resolve("spool"));
    Files.setPosixFilePermissions(spool, PosixFilePermissions.fromString("rwxrwx---"));

    assertThatThrownBy(() -> startAgent(true)).hasMessageContaining("chmod go-w");
  }

  @Test
  void aPbsScriptGetsItsVariablesItsNodeFileAndItsInput() throws Exception {
    startAgent(true);
    Files.writeString(work.resolve("in-9.txt"), "typed\n");
    Run.Builder run =
        run(
            9,
            "cat; echo $PBS_JOBID $PBS_O_WORKDIR; sort -u $PBS_NODEFILE; dirname $PBS_NODEFILE >folder");
    run.getLaunchBuilder().getJobBuilder().setStdinPath("in-%j.txt");
    run.getLaunchBuilder()
        .getInvocationBuilder()
        .setSubmitDir("/from")
        .putEnvironment("PBS_ENVIRONMENT", "PBS_BATCH");
    service.put(run);

    assertThat(service.awaitEnd(9).getExitCode()).isZero();
    assertThat(text("slurm-9.out")).isEqualTo("typed\n9 /from\nn1\n");
    service.dropAndAwait(9);
    assertThat(Path.of(text("folder").strip())).doesNotExist();
  }

  @Test
  void aMissingInputFileFailsTheLaunchByName() throws Exception {
    startAgent(true);
    Run.Builder run = run(10, "cat");
    run.getLaunchBuilder().getJobBuilder().setStdinPath("nosuch");
    service.put(run);

    assertThat(service.awaitEnd(10).getMessage())
        .contains("Cannot open the input file " + work + "/nosuch");
  }

  @Test
  void theSubmittersLimitsAndBytesReachTheScriptExceptLimitsThatTheNodeKeeps() throws Exception {
    care = CommandLine.populateCommand(new CareOptions(), "--keep-limits=cpu").care();
    startAgent(true);
    Run.Builder run =
        run(1, "ulimit -Sn; ulimit -Ss; [ $(ulimit -St) = 77 ] || printf %s \"$1$RAW\" >bytes");
    run.getLaunchBuilder()
        .getInvocationBuilder()
        .putAllSoftLimits(Map.of("NOFILE", 333L, "STACK", 4444L << 10, "CPU", 77L))
        .addRawArgs(ByteString.copyFrom("r\351", ISO_8859_1))
        .addRawEnvironment(ByteString.copyFrom("RAW=\377", ISO_8859_1));
    Run.Builder greedy = run(2, "[ $(ulimit -Sn) = $(ulimit -Hn) ]");
    greedy.getLaunchBuilder().getInvocationBuilder().putSoftLimits("NOFILE", -1);

    service.put(run);
    service.put(greedy);

    assertThat(service.awaitEnd(1).getExitCode()).isZero();
    assertThat(text("slurm-1.out").lines()).containsExactly("333", "4444");
    assertThat(work.resolve("bytes")).hasBinaryContent("r\351\377".getBytes(ISO_8859_1));
    assertThat(service.awaitEnd(2))
        .extracting(RunEnd::hasExitCode, RunEnd::getExitCode)
        .containsExactly(true, 0);
  }
}
