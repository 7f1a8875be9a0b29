package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Billing;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.Price;
import dev.allot.engine.priority.fairshare.ShareRow;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The worked examples of the Alliance's and Slurm's manuals. */
class ChargingTest {
  private static final long DAY = 86_400_000;

  @ParameterizedTest
  @CsvSource({"2, 4, 2", "2, 10, 2.5"})
  void coreEquivalentsAreTheLargerOfCoresAndMemory(int cores, int gib, double expected) {
    assertThat(Tariff.DEFAULT.equivalents(Ranking.CPU, Resources.of(cores, gib * 1024L)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"2, 3, 4, 2", "1, 5, 5, 1.67", "1, 2, 6, 1.5"})
  void rguEquivalentsAreTheLargestOfThreeTerms(int gpus, int cores, int gib, double expected) {
    Resources held =
        Resources.of(cores, gib * 1024L)
            .plus(Resources.GPU, gpus)
            .plus(Resources.gpu("P100-12GB"), gpus);

    assertThat(new Tariff(4096, 3, 4096, Tariff.DEFAULT.rgus(), 0).equivalents(Ranking.GPU, held))
        .isCloseTo(expected, within(0.005));
  }

  @ParameterizedTest
  @CsvSource({"false, 16", "true, 15"})
  void billingWeightsAreSummedOrTheLargestCounts(boolean largest, double expected) {
    Billing billing =
        new Billing(
            Map.of("cpu", 1.0, "memory", 0.25 / 1024, "gpu", 2.0), Map.of("matlab", 3.0), largest);

    assertThat(billing.of(Resources.of(1, 60 * 1024), Resources.NONE)).isEqualTo(expected);
    assertThat(billing.of(Resources.of(1, 60 * 1024), Resources.NONE.plus("matlab", 2)))
        .isEqualTo(expected + 6);
  }

  @Test
  void aSteadyRateSettlesAtTenDaysOfItselfHoweverItIsCut() {
    Decay decay = Decay.WEEK;
    double pieces =
        LongStream.range(0, 30)
            .mapToDouble(day -> decay.accrued(day * DAY, (day + 1) * DAY, 40 * DAY))
            .sum();

    assertThat(decay.accrued(0, 1000 * DAY, 1000 * DAY)).isCloseTo(872_542, within(1.0));
    assertThat(100 * 1_512_054 / decay.steadySeconds() / 72).isCloseTo(2.41, within(0.005));
    assertThat(pieces)
        .isCloseTo(decay.accrued(0, 30 * DAY, 30 * DAY) * decay.over(10 * DAY), within(1e-6));
    assertThat(decay.accrued(DAY, 0, DAY)).isCloseTo(-decay.accrued(0, DAY, DAY), within(1e-6));
  }

  @Test
  void aLevelIsTheShareOverThePartOfTheUsage() {
    Scenario cluster = Scenario.withNodes(1, 1);
    cluster.use(
        new Tree()
            .account(
                "def-prof1", IntStream.range(0, 10).mapToObj(i -> "u" + i).toArray(String[]::new))
            .used("def-prof1", "u0", 54_618, 0)
            .used("def-prof1", "u1", 855_517, 0)
            .used("def-prof1", "gone", 601_919, 0));
    List<ShareRow> rows = cluster.snapshot().shares().rows(Ranking.CPU);

    assertThat(rows.get(2).effectiveUsage()).isCloseTo(0.036122, within(1e-6));
    assertThat(rows.get(2).level()).isCloseTo(2.768, within(1e-3));
    assertThat(rows.get(3).effectiveUsage()).isCloseTo(0.565798, within(1e-6));
    assertThat(rows.get(3).level()).isCloseTo(0.1767, within(1e-4));
  }

  @Test
  void anAmendmentSpreadsWhatIsLeftOverTheRestOfTheYear() {
    AwardPeriod year =
        new AwardPeriod(
            LocalDate.of(2027, 4, 1), LocalDate.of(2028, 3, 31), ZoneId.of("America/Toronto"));

    List<Target> targets =
        year.targets(
            "a",
            new RankingAmounts(150, 0),
            List.of(
                new AwardPeriod.Amendment(LocalDate.of(2027, 10, 1), new RankingAmounts(100, 0))));

    assertThat(Instant.ofEpochMilli(targets.getFirst().fromMillis()))
        .isEqualTo("2027-04-01T04:00:00Z");
    assertThat(targets).map(target -> Math.round(target.rate().cpu())).containsExactly(100L, 200L);
  }

  @ParameterizedTest
  @CsvSource({
    "nvidia_h100_80gb_hbm3_3g.40gb, 6.1",
    "nvidia_h100_80gb_hbm3_1g.10gb, 1.74",
    "nvidia_h100_80gb_hbm3, 12.2",
    "NVIDIA_A100-SXM4-80GB, 4.8",
    "a100-pcie-40gb, 4",
    "nvidia_a100_80gb_pcie, 4.8",
    "tesla_v100-sxm2-32gb, 2.6"
  })
  void aGpuIsKnownByTheNamesThatDriversGiveIt(String type, double rgus) {
    assertThat(Tariff.DEFAULT.rgusOf(type)).hasValue(rgus);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a100",
        "v100-16gb",
        "l40s",
        "h100_nvl",
        "nvidia_h100_pcie",
        "h100-94gb",
        "a100_3g.40gb"
      })
  void aGpuThatCouldBeSeveralThingsHasNoValueUntilTheSiteGivesOne(String type) {
    Resources held = Resources.of(1, 1).plus(Resources.GPU, 2);
    held = type.isEmpty() ? held : held.plus(Resources.gpu(type), 2);

    assertThat(Tariff.DEFAULT.unpriced(held)).containsExactly(type);
    assertThat(new Tariff(4096, 3, 4096, Map.of(), 5).equivalents(Ranking.GPU, held)).isEqualTo(10);
  }

  private static Price price(Ask ask, Resources held) {
    Scenario cluster = new Scenario(List.of(Scenario.node("n1", 4, "x9")));
    JobSpec spec = cluster.job(cluster.submit(ask)).spec();
    return Price.of(
        cluster.snapshot().policy(), Tariff.DEFAULT, spec, spec.partitions().getFirst(), held);
  }

  @Test
  void memoryIsChargedOnlyIfItWasAskedForOrTheNodeIsTakenWhole() {
    Resources held = Resources.of(1, 16 * 1024);

    assertThat(price(Ask.job(), held).equivalents()).isEqualTo(1);
    assertThat(price(Ask.job().exclusive(), held).equivalents()).isEqualTo(4);
    assertThat(price(Ask.job().memory(Request.Memory.Per.NODE, 1), held).equivalents())
        .isEqualTo(4);
  }

  @Test
  void aGpuWithNoValueWeighsInTheRanksAndIsNotChargedYet() {
    Resources held = Resources.of(3, 0).plus(Resources.GPU, 1).plus(Resources.gpu("x9"), 1);

    assertThat(price(Ask.job().gpus(Request.Gpus.Scope.NODE, 1, "x9"), held))
        .isEqualTo(new Price(Ranking.GPU, 1, 4, true, 1));
  }
}
