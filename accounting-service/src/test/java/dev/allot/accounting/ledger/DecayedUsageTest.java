package dev.allot.accounting.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.accounting.store.DecayHistory;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Ranking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecayedUsageTest {
  private static final long DAY = 86_400_000;
  private static final Payer ADA = new Payer("physics", "ada", Ranking.CPU);
  private static final DecayHistory WEEK = new DecayHistory(Map.of());

  @Test
  void orderAndPiecesMakeNoDifferenceAcrossAResetAndAChangedHalfLife() {
    DecayHistory decayHistory =
        new DecayHistory(Map.of(20 * DAY, new Decay(DAY), 25 * DAY, new Decay(30 * DAY)));
    DecayedUsage set = DecayedUsage.setAt(10 * DAY, 5000);
    double whole =
        set.plus(new UsageSpan(ADA, 0, 30 * DAY, 3), decayHistory).at(40 * DAY, decayHistory);
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      // The run is charged past its end, and gets that time back.
      List<UsageSpan> spans = new ArrayList<>(List.of(new UsageSpan(ADA, 30 * DAY, 33 * DAY, -3)));
      for (long from = 0; from < 33 * DAY; from = spans.getLast().toMillis()) {
        spans.add(new UsageSpan(ADA, from, Math.min(33 * DAY, from + random.nextLong(4 * DAY)), 3));
      }
      Collections.shuffle(spans, random);
      DecayedUsage usage = set;
      for (UsageSpan usageSpan : spans) {
        usage = usage.plus(usageSpan, decayHistory);
      }
      assertThat(usage.at(40 * DAY, decayHistory)).isCloseTo(whole, within(whole * 1e-9));
    }
  }

  @Test
  void eachMomentDecaysAtTheHalfLifeThenInForce() {
    DecayHistory decayHistory = new DecayHistory(Map.of(7 * DAY, new Decay(DAY)));

    assertThat(DecayedUsage.setAt(0, 800).at(9 * DAY, decayHistory)).isCloseTo(100, within(1e-9));
  }

  @Test
  void aValueThatIsSetStandsForAllUseBeforeIt() {
    DecayedUsage usage =
        DecayedUsage.setAt(10 * DAY, 800).plus(new UsageSpan(ADA, 0, 10 * DAY, 99), WEEK);

    assertThat(usage.at(10 * DAY, WEEK)).isEqualTo(800);
  }

  @Test
  void aRefundLeavesNoCredit() {
    UsageSpan hour = new UsageSpan(ADA, DAY, DAY + 3_600_000, 1);
    DecayedUsage refunded = DecayedUsage.NONE.plus(hour, WEEK).less(List.of(hour, hour), WEEK);

    assertThat(refunded.plus(hour, WEEK)).isEqualTo(DecayedUsage.NONE.plus(hour, WEEK));
  }
}
