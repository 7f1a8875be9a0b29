package dev.allot.accounting.awards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.accounting.Texts;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Progress;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.mapping.accounts.AwardRates;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwardUsageTest {
  private static final LocalDate FIRST = LocalDate.parse("2026-04-01");
  private static final double DAY = 86_400;

  @Test
  void halfTheTargetRateProjectsToHalfTheAward() {
    AwardUsage tally = tally("", 73, FIRST);
    FIRST.datesUntil(FIRST.plusDays(73)).forEach(day -> tally.add(day, "ada", 60 * DAY, 10 * DAY));
    Progress progress = tally.progress();

    assertThat(progress.getTargetToDate()).isCloseTo(20, within(1e-9));
    assertThat(progress.getUsed()).isCloseTo(10, within(1e-9));
    assertThat(progress.getRefunded()).isCloseTo(2, within(1e-9));
    assertThat(progress.getRecentRate()).isCloseTo(50, within(1e-9));
    assertThat(progress.getProjected()).isCloseTo(50, within(1e-9));
    assertThat(progress.getNeededRate()).isCloseTo(112.5, within(1e-9));
    assertThat(progress.getDaysList()).hasSize(74);
    assertThat(progress.getDaysList().getLast().getUsed()).isCloseTo(10, within(1e-9));
  }

  @Test
  void priorUsageCountsButTheRecentRateIsTheLedgersOwn() {
    AwardUsage tally =
        tally(", priorUsage: {coreYears: 30, throughDate: '2026-06-07'}", 73, FIRST.plusDays(68));
    FIRST
        .plusDays(68)
        .datesUntil(FIRST.plusDays(73))
        .forEach(day -> tally.add(day, "ada", 73 * DAY, 0));
    Progress progress = tally.progress();

    assertThat(progress.getUsed()).isCloseTo(31, within(1e-9));
    assertThat(progress.getRecentRate()).isCloseTo(73, within(1e-9));
    assertThat(progress.getDays(67).getUsed()).isCloseTo(30, within(1e-9));
  }

  @Test
  void priorUsageSetsTheRateUntilTheLedgerHasSomeDaysOfItsOwn() {
    Progress progress =
        tally(", priorUsage: {coreYears: 30, throughDate: '2026-06-07'}", 73, FIRST.plusDays(72))
            .progress();

    assertThat(progress.getRecentRate()).isCloseTo(150, within(1e-9));
    assertThat(progress.getProjected()).isCloseTo(150, within(1e-9));
  }

  @Test
  void anAmendmentLeavesTheTargetUpToItsDay() {
    Progress progress =
        tally(", amendments: [{date: '2026-06-13', formerCoreYears: 50}]", 73, FIRST).progress();

    assertThat(progress.getTargetToDate()).isCloseTo(10, within(1e-9));
    assertThat(progress.getTargetRate()).isCloseTo(112.5, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({"-5, 0, 0, 100", "0, 1, 0, 100", "400, 365, 100, 0"})
  void theEdgesOfThePeriodGiveNumbers(int day, int days, double target, double needed) {
    Progress progress = tally("", day, FIRST).progress();

    assertThat(progress.getDaysCount()).isEqualTo(days);
    assertThat(progress.getTargetToDate()).isCloseTo(target, within(1e-9));
    assertThat(progress.getNeededRate()).isCloseTo(needed, within(1e-9));
    assertThat(progress.getProjected()).isZero();
  }

  /** Of 100 core-years, at the start of a day of its year. */
  private static AwardUsage tally(String fields, int day, LocalDate ledgerBegan) {
    Award award =
        Texts.parse(
                Award.newBuilder(),
                "startDate: '2026-04-01', endDate: '2027-03-31', coreYears: 100" + fields)
            .build();
    AwardRates awardRates = AwardRates.of(award, ZoneOffset.UTC);
    return new AwardUsage(
        awardRates,
        Ranking.CPU,
        awardRates.period().startOf(FIRST.plusDays(day)),
        ledgerBegan,
        true);
  }
}
