package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.agent.core.ProtoTimes;
import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** Runs inside the guest of {@link CgroupGuestTest}, whose cgroups are its own to write. */
public final class CgroupGuest extends NodeFixture {
  static final String PASSED = "All checks in the guest passed.";

  private final Path tree;

  private CgroupGuest(Path tree) {
    this.tree = tree;
  }

  public static void main(String[] arguments) throws Exception {
    CgroupGuest guest = new CgroupGuest(Path.of(arguments[0]));
    guest.folder = Files.createTempDirectory("guest");
    guest.startService();
    try {
      guest.check();
    } finally {
      guest.stopAll();
    }
    System.out.println(PASSED);
  }

  private void check() throws Exception {
    // Two devices that every kernel has stand in for GPUs.
    hardware =
        Hardware.of(
            2,
            Cpu.allowed(),
            List.of(new Gpu("", Path.of("/dev/full"), ""), new Gpu("", Path.of("/dev/random"), "")),
            tree);
    assertThat(startAgent(true).getEnforcement()).isEqualTo(Enforcement.ENFORCEMENT_CGROUP);
    assertThat(Path.of("/proc/self/cgroup")).content().endsWith("/agent\n");
    checkMemory();
    checkCpusAndDevices();
    checkSteps();
    checkSession();
    checkKill();
    checkFreeze();
    checkLockedMemory();
    try (Stream<Path> left = Files.list(tree)) {
      assertThat(left.filter(Files::isDirectory)).containsExactly(tree.resolve("agent"));
    }
  }

  private void checkMemory() {
    String take = "dd if=/dev/zero of=/dev/null bs=500M count=1\n";
    service.put(ConfinementTest.holding(run(1, take), 1, 100));
    RunEnd killed = service.awaitEnd(1);
    service.put(ConfinementTest.holding(run(2, take + "exit 0\n"), 1, 100));
    RunEnd coped = service.awaitEnd(2);
    service.put(ConfinementTest.holding(run(3, "kill -KILL $$\n"), 1, 100));

    assertThat(killed.getCause())
        .as(killed.getMessage())
        .isEqualTo(EndCause.END_CAUSE_OUT_OF_MEMORY);
    assertThat(killed.getConsumption().getPeakMemoryBytes()).isBetween(99L << 20, 101L << 20);
    assertThat(killed.getConsumption().getSystemCpuTime())
        .isNotEqualTo(com.google.protobuf.Duration.getDefaultInstance());
    assertThat(coped.getCause()).isEqualTo(EndCause.END_CAUSE_OUT_OF_MEMORY);
    assertThat(work.resolve("slurm-2.out")).content().contains("Detected 1 oom_kill event");
    assertThat(coped.getConsumption().getMemoryKills()).isOne();
    assertThat(service.awaitEnd(3).getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
  }

  private void checkCpusAndDevices() throws IOException {
    Run.Builder run =
        run(
            4,
            """
            taskset -c 0,1 nproc
            for device in full random; do head -c 1 /dev/$device >/dev/null 2>&1 && echo $device; done
            echo $CUDA_VISIBLE_DEVICES
            """);
    run.getSharesBuilder(0).addGpuIndices(1);
    service.put(ConfinementTest.holding(run, 1, 0));
    service.awaitEnd(4);

    assertThat(text("slurm-4.out").lines()).containsExactly("1", "random", "0");
  }

  /** Through the real srun, whose JVM the node starts outside the job. */
  private void checkSteps() throws IOException {
    Run.Builder run =
        run(
            8,
            """
       PATH=%s/bin:$PATH
       cat >probe <<'END'
       taskset -p 3 $$ >/dev/null
       echo $(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status) $CUDA_VISIBLE_DEVICES $(for device in full random; do head -c 1 /dev/$device >/dev/null 2>&1 && echo $device; done) >$1
       END
       srun -n1 --exact --gpus=1 --mem=60 sh -c '. ./probe; until [ -e killed ]; do sleep 0.2; done; echo spared' sh first &
       until [ -s first ]; do sleep 0.2; done
       srun -n1 --exact --gpus=1 --mem=30 sh -c '. ./probe; exec dd if=/dev/zero of=/dev/null bs=70M count=1' sh second 2>errors
       echo status $?; touch killed; wait; cat first second
       grep -c 'oom_kill event in StepId=8.1' errors
       """
                .formatted(System.getProperty("allot.home")));
    ConfinementTest.holding(run, 2, 150).getSharesBuilder(0).addAllGpuIndices(List.of(0, 1));
    run.getLaunchBuilder().getJobBuilder().setAllocation(0, run.getShares(0));
    service.put(run);
    Awaitility.await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> Files.exists(work.resolve("killed")));

    List<JobStep> steps = service.awaitEnd(8).getStepsList();
    assertThat(text("slurm-8.out").lines())
        .containsExactly("status 137", "spared", "0 0 full", "1 0 random", "1");
    assertThat(steps)
        .extracting(JobStep::getState)
        .containsExactly(JobState.JOB_STATE_COMPLETED, JobState.JOB_STATE_OUT_OF_MEMORY);
  }

  private void checkSession() throws Exception {
    Run.Builder run = run(9, "sleep 999\n");
    run.getLaunchBuilder()
        .getJobBuilder()
        .setOwner("nobody")
        .setWorkDir("/")
        .setStdoutPath("/dev/null");
    service.put(run);
    service.awaitStart(9);
    Process session =
        new ProcessBuilder(
                "sh",
                "-c",
                "PAM_TYPE=open_session PAM_USER=nobody $0/libexec/allot-admit-ssh $1; cat /proc/self/cgroup; exec sleep 999",
                System.getProperty("allot.home"),
                folder.resolve("spool").toString())
            .start();
    assertThat(session.inputReader(UTF_8).readLine()).endsWith("/job_9.1/script");
    service.put(run.setStop(true));
    service.awaitEnd(9);
    FakeNodeService.eventually(() -> !session.isAlive());
  }

  private void checkKill() throws IOException {
    Run.Builder run = run(5, "trap '' TERM\nsetsid sleep 999 &\necho $! >pid\nwait\n");
    service.put(run);
    String pid = awaitLines("pid", 1).getFirst();

    service.put(run.setStop(true));

    assertThat(service.awaitEnd(5).getCause()).isEqualTo(EndCause.END_CAUSE_STOPPED);
    assertThat(isAlive(pid)).isFalse();
  }

  private void checkFreeze() throws Exception {
    Run.Builder run = run(6, "echo $$ >frozen\n" + AWAIT_GO + "exit 3");
    service.put(run);
    String pid = awaitLines("frozen", 1).getFirst();
    Path events = tree.resolve("job_6.1/cgroup.events");

    service.put(run.clearLaunch().setSuspended(true));
    FakeNodeService.eventually(() -> Files.readString(events).contains("frozen 1"));
    go();
    new ProcessBuilder("sh", "-c", "kill -CONT $0", pid).start().waitFor();

    assertThat(events).content().contains("frozen 1");
    service.put(run.setSuspended(false));
    assertThat(service.awaitEnd(6).getExitCode()).isEqualTo(3);
    assertThat(ProtoTimes.duration(service.awaitEnd(6).getSuspendedTime())).isPositive();
  }

  private void checkLockedMemory() throws IOException {
    service.put(run(7, "ulimit -l; touch $TMPDIR/file"));

    assertThat(service.awaitEnd(7).getNodeFault()).isEmpty();
    assertThat(text("slurm-7.out")).isEqualTo("unlimited\n");
  }
}
