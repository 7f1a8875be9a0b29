package dev.allot.accounting.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Ranking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RunChargesTest {
  private static LedgerRow interval(int number, long from, long to, double cores) {
    return LedgerRow.of(
        new LedgerEntry(
            1,
            1,
            number,
            "ada",
            "lab",
            "batch",
            Quantities.getDefaultInstance(),
            Math.min(from, to),
            Math.max(from, to),
            to < from ? -1 : 1,
            "normal",
            Ranking.CPU,
            cores,
            cores,
            false,
            1,
            new LedgerEntry.Counted("", 1, 1)));
  }

  @Test
  void intervalsFoldAlikeInAnyOrderAndCountOnce() {
    // A new price, a suspension, and time given back each begin a new row.
    List<LedgerRow> run =
        List.of(
            interval(1, 0, 60, 2),
            interval(2, 60, 120, 2),
            interval(3, 120, 180, 2),
            interval(4, 180, 240, 3),
            interval(5, 300, 360, 3),
            interval(6, 360, 420, 3),
            interval(7, 420, 400, 3));
    for (int seed = 0; seed < 200; seed++) {
      List<LedgerRow> arriving = new ArrayList<>(run);
      arriving.addAll(run);
      Collections.shuffle(arriving, new Random(seed));
      RunCharges charges = new RunCharges();

      assertThat(arriving.stream().filter(charges::add).toList())
          .containsExactlyInAnyOrderElementsOf(run);
      assertThat(charges.rows())
          .extracting(LedgerRow::intervals, one -> one.entry().span().seconds())
          .containsExactly(tuple(3, 0.36), tuple(1, 0.18), tuple(2, 0.36), tuple(1, -0.06));
    }
  }

  @Test
  void whatComesAfterARefundIsNotRefunded() {
    RunCharges charges = new RunCharges();
    charges.add(new LedgerRow(interval(1, 0, 60, 2).entry(), 1, true));
    charges.add(interval(2, 60, 120, 2));

    assertThat(charges.rows()).extracting(LedgerRow::refunded).containsExactly(true, false);
  }
}
