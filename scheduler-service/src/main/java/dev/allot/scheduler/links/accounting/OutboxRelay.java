package dev.allot.scheduler.links.accounting;

import dev.allot.api.internal.v1.Charge;
import dev.allot.scheduler.commit.Outbox;
import java.util.List;
import java.util.function.Consumer;

/**
 * Moves charges from the outbox to the ledger. A charge leaves the outbox only after the ledger has
 * stored it. After a crash in between it is sent again, and the ledger ignores the repeat. For the
 * same reason every replica may relay, whether or not it leads.
 */
public final class OutboxRelay {
  private static final int CHARGES_PER_DELIVERY = 2000;

  private final Outbox outbox;
  private final Consumer<List<Charge>> ledger;

  /** The ledger returns only once the charges are on its disk, and throws otherwise. */
  public OutboxRelay(Outbox outbox, Consumer<List<Charge>> ledger) {
    this.outbox = outbox;
    this.ledger = ledger;
  }

  /** Makes one delivery, and says whether more is waiting. */
  public boolean deliver() {
    List<Outbox.Entry> entries = outbox.oldest(CHARGES_PER_DELIVERY);
    if (!entries.isEmpty()) {
      ledger.accept(entries.stream().map(Outbox.Entry::charge).toList());
      outbox.remove(entries);
    }
    return entries.size() == CHARGES_PER_DELIVERY;
  }
}
