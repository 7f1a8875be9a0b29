package dev.allot.simulator.contention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.model.policy.Sharing;
import dev.allot.simulator.machine.MachineParser;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ContentionTest {
  private static final SyntheticProgram HEAVY = SyntheticProgram.MEMORY_HEAVY.getFirst();
  private static final SyntheticProgram LIGHT = SyntheticProgram.LIGHT.getFirst();

  private static double timeBeside(SyntheticProgram neighbour) {
    return NodeModel.paces(
            List.of(new NodeModel.Tenant(HEAVY, 8, 0), new NodeModel.Tenant(neighbour, 16, 0)))
        .getFirst()
        .time();
  }

  @Test
  void aHeavyNeighbourSlowsAJobAndALightOneHardlyDoes() {
    double alone = NodeModel.paces(List.of(new NodeModel.Tenant(HEAVY, 8, 0))).getFirst().time();
    assertThat(timeBeside(LIGHT) / alone).isBetween(1.0, 1.1);
    assertThat(timeBeside(HEAVY) / alone).isGreaterThan(2);
  }

  @Test
  void aNodeNeverGivesMoreBandwidthThanItHas() {
    for (SyntheticProgram program : SyntheticProgram.MEMORY_HEAVY) {
      assertThat(
              NodeModel.paces(List.of(new NodeModel.Tenant(program, 28, 2)))
                  .getFirst()
                  .gbPerSecond())
          .isBetween(100.0, NodeModel.GB_PER_SECOND);
    }
  }

  @Test
  void aJobAloneOnItsNodesTakesItsOwnTime() {
    SyntheticJob work = new SyntheticJob(HEAVY, 16, 0, 400, 800, "user");
    List<SharingSimulation.Outcome> outcomes =
        SharingSimulation.run(
            List.of(work),
            one -> one.profile(0, new Random(1)),
            MachineParser.of("tree:1x8", 8 * NodeModel.CORES, _ -> {}),
            new Sharing(Sharing.Mode.COMPACT_EXCLUSIVE, 0.9));
    assertThat(outcomes.getFirst().run()).isCloseTo(400, within(0.01));
  }

  @Test
  void spreadingBeatsBothCompactPoliciesWithinTheTolerance() {
    SharingComparison result =
        SharingComparison.ofMixes(500, 30, 7.0 / 12, SharingComparison.USUAL_PROFILE_ERROR);
    assertThat(result.overExclusive()).isGreaterThan(1.15);
    assertThat(result.overShare()).isGreaterThan(1.03);
    assertThat(result.withinTolerance()).isGreaterThan(0.95);
  }
}
