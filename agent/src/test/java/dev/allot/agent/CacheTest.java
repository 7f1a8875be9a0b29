package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.cache.CacheAllocator;
import dev.allot.agent.cache.CalibrateCommand;
import dev.allot.agent.cache.FakeResctrl;
import dev.allot.agent.cache.MemorySettings;
import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.MemorySystem;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CacheTest extends NodeFixture {
  @Test
  void aJobKeepsItsWaysThroughARestartOfTheAgent() throws Exception {
    List<Cpu> cpus = Cpu.allowed();
    assumeTrue(!cpus.isEmpty(), "This system does not bind jobs to CPUs");
    FakeResctrl tree = new FakeResctrl(FakeResctrl.Form.INTEL);
    hardware = new Hardware(cpus, List.of(), null).with(new MemorySettings(120_000, tree, 0));
    assertThat(startAgent(true).getMemorySystem())
        .isEqualTo(
            MemorySystem.newBuilder()
                .setBandwidthMb(120_000)
                .setCacheWays(20)
                .setCacheEnforced(true)
                .build());
    Run.Builder run = run(1, "echo up > up\n" + AWAIT_GO);
    run.getSharesBuilder(0).getResourcesBuilder().setCpus(1).putOthers(CacheAllocator.WAYS, 6);
    service.put(run);
    awaitLines("up", 1);
    assertThat(tree.groups()).containsExactly("allot_0");
    stopAgent();
    tree.removeGroup("allot_0");
    tree.makeGroup("allot_5");
    startAgent(true);
    assertThat(tree.groups()).containsExactly("allot_0");
    go();
    service.dropAndAwait(1);
    FakeNodeService.eventually(() -> tree.groups().isEmpty());
  }

  @Test
  void aCalibratedNodeOffersItsBandwidthAndSaysThatCacheIsNotEnforced() throws Exception {
    assertThat(startAgent(true).getMemorySystem()).isEqualTo(MemorySystem.getDefaultInstance());
    stopAgent();
    assertThat(
            new CommandLine(new CalibrateCommand())
                .execute("--seconds=1", "--spool=" + folder.resolve("spool")))
        .isZero();
    MemorySystem offered = startAgent(true).getMemorySystem();
    assertThat(offered.getBandwidthMb())
        .isPositive()
        .hasToString(Files.readString(folder.resolve("spool/bandwidth")).strip());
    assertThat(offered.getCacheEnforced()).isFalse();
  }
}
