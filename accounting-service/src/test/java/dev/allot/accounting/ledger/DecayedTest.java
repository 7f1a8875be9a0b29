package dev.allot.accounting.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.accounting.books.Fading;
import dev.allot.engine.accounts.Decay;
import dev.allot.engine.accounts.Ranking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecayedTest {
  private static final long DAY = 86_400_000;
  private static final Payer ADA = new Payer("physics", "ada", Ranking.CPU);
  private static final Fading WEEK = new Fading(Map.of());

  @Test
  void orderAndPiecesMakeNoDifferenceAcrossAResetAndAChangedHalfLife() {
    Fading fading = new Fading(Map.of(20 * DAY, new Decay(DAY), 25 * DAY, new Decay(30 * DAY)));
    Decayed set = Decayed.setAt(10 * DAY, 5000);
    double whole = set.plus(new Span(ADA, 0, 30 * DAY, 3), fading).at(40 * DAY, fading);
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      // The run is charged past its end, and gets that time back.
      List<Span> spans = new ArrayList<>(List.of(new Span(ADA, 30 * DAY, 33 * DAY, -3)));
      for (long from = 0; from < 33 * DAY; from = spans.getLast().toMillis()) {
        spans.add(new Span(ADA, from, Math.min(33 * DAY, from + random.nextLong(4 * DAY)), 3));
      }
      Collections.shuffle(spans, random);
      Decayed usage = set;
      for (Span span : spans) {
        usage = usage.plus(span, fading);
      }
      assertThat(usage.at(40 * DAY, fading)).isCloseTo(whole, within(whole * 1e-9));
    }
  }

  @Test
  void eachMomentDecaysAtTheHalfLifeThenInForce() {
    Fading fading = new Fading(Map.of(7 * DAY, new Decay(DAY)));

    assertThat(Decayed.setAt(0, 800).at(9 * DAY, fading)).isCloseTo(100, within(1e-9));
  }

  @Test
  void aValueThatIsSetStandsForAllUseBeforeIt() {
    Decayed usage = Decayed.setAt(10 * DAY, 800).plus(new Span(ADA, 0, 10 * DAY, 99), WEEK);

    assertThat(usage.at(10 * DAY, WEEK)).isEqualTo(800);
  }

  @Test
  void aRefundLeavesNoCredit() {
    Span hour = new Span(ADA, DAY, DAY + 3_600_000, 1);
    Decayed refunded = Decayed.NONE.plus(hour, WEEK).less(List.of(hour, hour), WEEK);

    assertThat(refunded.plus(hour, WEEK)).isEqualTo(Decayed.NONE.plus(hour, WEEK));
  }
}
