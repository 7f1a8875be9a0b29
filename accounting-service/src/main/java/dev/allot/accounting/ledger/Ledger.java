package dev.allot.accounting.ledger;

import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.resources.Limits;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.util.List;

/** Turns charges into ledger entries. The scheduler may send a charge any number of times. */
public record Ledger(LedgerStore store) {

  /** Records the charges, and says how many were new. */
  public int record(List<Charge> charges) {
    return store.addMissing(
        charges.stream().map(Ledger::entry).toList(),
        charges.stream().filter(Charge::hasSummary).toList());
  }

  private static LedgerEntry entry(Charge charge) {
    long from = Times.millis("fromTime", charge.getFromTime());
    long to = Times.millis("toTime", charge.getToTime());
    Quantities.Builder held = charge.getHeld().toBuilder();
    charge.getLicencesMap().forEach((name, count) -> held.putOthers(Limits.LICENCE + name, count));
    return new LedgerEntry(
        charge.getRun().getJob(),
        charge.getRun().getAttempt(),
        charge.getInterval(),
        charge.getUser(),
        charge.getAccount(),
        charge.getPartition(),
        held.build(),
        Math.min(from, to),
        Math.max(from, to),
        to < from ? -1 : 1,
        charge.getQos(),
        charge.getRanking() == dev.allot.api.v1.Ranking.RANKING_GPU ? Ranking.GPU : Ranking.CPU,
        Ranges.real("equivalents", charge.getEquivalents(), 0, Double.MAX_VALUE),
        Ranges.real(
            "weight",
            charge.hasWeight() ? charge.getWeight() : charge.getEquivalents(),
            0,
            Double.MAX_VALUE),
        charge.getUnpriced(),
        Ranges.real("usageFactor", charge.getUsageFactor(), 0, Double.MAX_VALUE),
        new LedgerEntry.Counted(
            charge.getPartitionQos(),
            charge.getNodes(),
            charge.getNodes() == 0 ? charge.getHeld().getCpus() : charge.getBilling()));
  }
}
