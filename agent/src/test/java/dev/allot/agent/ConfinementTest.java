package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Enforcement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits without a cgroup, and with a folder that stands in for one. */
@EnabledOnOs(OS.LINUX)
class ConfinementTest extends NodeFixture {
  /** One process that takes ever more, since it waits for the end of a line. */
  private static final String TAKE_MEMORY = "(ulimit -v 2000000; exec tail /dev/zero)\n";

  static Run.Builder holding(Run.Builder run, int cpus, long memoryMib) {
    run.getSharesBuilder(0).getResourcesBuilder().setCpus(cpus).setMemoryMib(memoryMib);
    return run;
  }

  @Test
  void aJobOverItsMemoryIsKilledAndOneThatIsKilledByHandIsNotBlamedOnMemory() throws Exception {
    startAgent(true);

    service.put(holding(run(1, "trap '' TERM\n" + TAKE_MEMORY), 1, 100));
    service.put(holding(run(2, "kill -KILL $$\n"), 1, 100));

    RunEnd over = service.awaitEnd(1);
    assertThat(over.getCause()).isEqualTo(EndCause.END_CAUSE_OUT_OF_MEMORY);
    assertThat(over.getConsumption().getPeakMemoryBytes()).isGreaterThan(100L << 20);
    assertThat(over.getConsumption().getMemoryKills()).isOne();
    assertThat(service.awaitEnd(2))
        .extracting(RunEnd::getCause, RunEnd::getSignal)
        .containsExactly(EndCause.END_CAUSE_EXITED, 9);
  }

  @Test
  void onlyTheLargestProcessIsKilledAndTheScriptsSuccessDoesNotHideIt() throws Exception {
    startAgent(true);
    String script = "sleep 120 &\n" + TAKE_MEMORY + "echo went on after $?; kill $! && echo spared";
    service.put(holding(run(1, script), 1, 100));

    assertThat(service.awaitEnd(1))
        .extracting(RunEnd::getCause, RunEnd::getExitCode)
        .containsExactly(EndCause.END_CAUSE_OUT_OF_MEMORY, 0);
    assertThat(text("slurm-1.out").lines())
        .endsWith(
            "went on after 137",
            "spared",
            "slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch. Some of the step tasks have been OOM Killed.");
  }

  @Test
  void aKernelThatKeepsNoPeakHasTheWholeCgroupSampled() throws Exception {
    Path tree = fakeTree(folder, "cpuset memory");
    hardware = new Hardware(List.of(), List.of(), tree);
    startAgent(true);
    // Opening a FIFO waits for its reader, and so the script waits for a sample.
    service.put(
        holding(
            run(
                1,
                "cd "
                    + tree.resolve("job_1.1")
                    + "; mkfifo memory.current; exec 3>memory.current; rm memory.current; echo 900000000 >&3"),
            1,
            1000));

    assertThat(service.awaitEnd(1).getConsumption().getPeakMemoryBytes()).isEqualTo(900_000_000);
  }

  @Test
  void aBriefPeakAndTheCpuTimeOfChildrenAreMeasured() throws Exception {
    startAgent(true);

    service.put(
        holding(run(1, "head -c 50000000 /dev/zero | tail -c 50000000 | cksum\n"), 1, 1000));

    Consumption used = service.awaitEnd(1).getConsumption();
    assertThat(used.getPeakMemoryBytes()).isBetween(50_000_000L, 100_000_000L);
    assertThat(List.of(used.getUserCpuTime(), used.getSystemCpuTime()))
        .anyMatch(time -> time.getSerializedSize() > 0);
    assertThat(used.getMemoryKills()).isZero();
  }

  @Test
  void jobsAreBoundToDifferentCpusAlsoAcrossARestart() throws Exception {
    List<Cpu> cpus = Cpu.allowed();
    Assumptions.assumeTrue(cpus.size() >= 2, "This machine has one CPU");
    hardware = Hardware.of(2, cpus, List.of(), null);
    assertThat(startAgent(true).getEnforcement()).isEqualTo(Enforcement.ENFORCEMENT_AFFINITY);
    String script = "awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status >>cpus\n" + AWAIT_GO;

    service.put(holding(run(1, script), 1, 0));
    awaitLines("cpus", 1);
    stopAgent();
    startAgent(true);
    service.put(holding(run(2, script), 1, 0));

    assertThat(awaitLines("cpus", 2))
        .containsExactlyInAnyOrderElementsOf(
            hardware.cpus().stream().map(cpu -> "" + cpu.id()).toList());
    go();
    service.awaitEnd(1);
    service.awaitEnd(2);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, END_CAUSE_OUT_OF_MEMORY",
    "1, 0, END_CAUSE_OUT_OF_MEMORY",
    "0, 137, END_CAUSE_EXITED"
  })
  void inACgroupTheKernelsCountersDecide(int kills, int status, EndCause cause) throws Exception {
    Path tree = fakeTree(folder, "cpuset cpu memory");
    Cpu cpu = Cpu.allowed().getFirst();
    hardware = new Hardware(List.of(cpu), List.of(), tree);
    assertThat(startAgent(true).getEnforcement()).isEqualTo(Enforcement.ENFORCEMENT_CGROUP);
    Path own = tree.resolve("job_1.1");

    service.put(holding(run(1, "echo $$ >pid\n" + AWAIT_GO + "exit " + status), 1, 100));
    String pid = awaitLines("pid", 1).getFirst();
    Files.writeString(
        own.resolve("memory.events"), "low 0\noom 3\noom_kill " + kills + "\noom_group_kill 0\n");
    Files.writeString(own.resolve("memory.peak"), "104857600\n");
    Files.writeString(
        own.resolve("cpu.stat"), "usage_usec 3500000\nuser_usec 2500000\nsystem_usec 1000000\n");
    go();

    RunEnd end = service.awaitEnd(1);
    assertThat(tree.resolve("cgroup.subtree_control")).hasContent("+cpuset +memory");
    assertThat(own.resolve("script/cgroup.procs")).hasContent(pid);
    assertThat(own.resolve("cpuset.cpus")).hasContent("" + cpu.id());
    assertThat(own.resolve("memory.max")).hasContent("104857600");
    assertThat(end)
        .extracting(RunEnd::getCause, RunEnd::getExitCode)
        .containsExactly(cause, status);
    assertThat(end.getConsumption())
        .extracting(
            Consumption::getMemoryKills,
            Consumption::getPeakMemoryBytes,
            used -> used.getUserCpuTime().getSeconds())
        .containsExactly(kills, 104_857_600L, 2L);
  }

  @Test
  void aCgroupThatCannotEnforceIsRefused() throws IOException {
    hardware = new Hardware(List.of(), List.of(), fakeTree(folder, "cpu memory"));
    assertThatThrownBy(() -> startAgent(true))
        .hasMessageContaining("lacks the cpuset or the memory controller");

    hardware = new Hardware(List.of(), List.of(), work);
    assertThatThrownBy(() -> startAgent(true)).hasMessageContaining("is not a cgroup v2");
  }

  static Path fakeTree(Path folder, String controllers) throws IOException {
    Path tree = Files.createDirectory(folder.resolve("cgroup"));
    Files.writeString(tree.resolve("cgroup.type"), "domain\n");
    Files.writeString(tree.resolve("cgroup.controllers"), controllers + "\n");
    Files.writeString(tree.resolve("cgroup.procs"), "");
    return tree;
  }
}
