package dev.allot.scheduler.followers.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileScale;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunMeasurementTest {
  private static final Profile NONE = new ProfileKey("alice", "mg", 16, 1).emptyProfile();

  @Test
  void timesAreAveragedAndFollowAProgramThatChanges() {
    Profile profile = run(100).appliedTo(run(80).appliedTo(NONE));
    assertThat(profile.getScales(0).getSeconds()).isEqualTo(90);
    assertThat(profile.getScales(0).getRuns()).isEqualTo(2);

    for (int i = 0; i < 1100; i++) {
      profile = run(i < 1000 ? 90 : 50).appliedTo(profile);
    }
    assertThat(profile.getScales(0).getSeconds()).isBetween(50.0, 51.0);
  }

  @Test
  void theCostOfASweepIsTakenOffItsTime() {
    ProfileScale scale =
        run(100, point(2, 0.5, 9000, 1), point(20, 1, 6000, 3)).appliedTo(NONE).getScales(0);
    assertThat(scale.getSeconds()).isEqualTo(87.5);
  }

  @Test
  void aRunWithoutCountersTeachesItsWholeTimeAndItsBandwidth() {
    ProfileScale scale =
        run(100, point(0, 0, 9000, 4)).appliedTo(run(70).appliedTo(NONE)).getScales(0);

    assertThat(scale.getSeconds()).isEqualTo(85);
    assertThat(scale.getRuns()).isEqualTo(2);
    assertThat(scale.getPointsList()).containsExactly(point(0, 0, 9000, 4));
  }

  @Test
  void pointsAreAveragedByTheirSamples() {
    Profile profile = run(100, point(2, 1, 8000, 3), point(20, 2, 4000, 1)).appliedTo(NONE);
    profile = run(100, point(2, 2, 4000, 1), point(8, 2, 5000, 1)).appliedTo(profile);
    profile = run(100, point(0, 9, 9, 9)).appliedTo(profile);
    assertThat(profile.getScales(0).getPointsList())
        .containsExactly(point(2, 1.25, 7000, 4), point(8, 2, 5000, 1), point(20, 2, 4000, 1));
  }

  @Test
  void aMeasuredCurveReplacesOneInAnUnknownUnit() {
    Profile.Builder imported = NONE.toBuilder();
    imported
        .addScalesBuilder()
        .setScale(1)
        .setNodes(1)
        .setSeconds(5)
        .addPoints(point(3, 700, 0, 0))
        .addPoints(point(20, 900, 0, 0));
    RunMeasurement sweep = run(100, point(2, 1, 8000, 3), point(20, 2, 4000, 1));
    assertThat(sweep.appliedTo(imported.build()).getScales(0).getPointsList())
        .isEqualTo(sweep.points());
  }

  @Test
  void onlyAProfilingRunReplacesWhatOtherHardwareTaught() {
    Profile known = run(100).appliedTo(NONE);
    assertThat(new RunMeasurement(2, 4, false, 10, List.of()).appliedTo(known)).isEqualTo(known);
    assertThat(new RunMeasurement(2, 4, true, 10, List.of()).appliedTo(known).getScalesList())
        .map(ProfileScale::getNodes)
        .containsExactly(4);
  }

  private static RunMeasurement run(double seconds, CachePoint... points) {
    return new RunMeasurement(1, 1, true, seconds, List.of(points));
  }

  private static CachePoint point(int ways, double speed, long bandwidth, int samples) {
    return CachePoint.newBuilder()
        .setWays(ways)
        .setSpeed(speed)
        .setBandwidthMb(bandwidth)
        .setSamples(samples)
        .build();
  }
}
