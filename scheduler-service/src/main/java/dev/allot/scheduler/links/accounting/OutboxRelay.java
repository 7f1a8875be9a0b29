package dev.allot.scheduler.links.accounting;

import dev.allot.api.internal.v1.Charge;
import dev.allot.scheduler.commit.Outbox;
import java.util.List;
import java.util.function.Consumer;

/**
 * Carries charges to the ledger. A charge leaves the outbox only after the ledger has stored it, so
 * a crash in between sends it again, and the ledger takes it once. That also lets every replica
 * relay, whether it leads or not.
 */
public final class OutboxRelay {
  private static final int LETTERS_PER_DELIVERY = 2000;

  private final Outbox outbox;
  private final Consumer<List<Charge>> ledger;

  /** The ledger returns only once the charges are on its disk, and throws otherwise. */
  public OutboxRelay(Outbox outbox, Consumer<List<Charge>> ledger) {
    this.outbox = outbox;
    this.ledger = ledger;
  }

  /** Makes one delivery, and says whether more is waiting. */
  public boolean deliver() {
    List<Outbox.Letter> letters = outbox.oldest(LETTERS_PER_DELIVERY);
    if (!letters.isEmpty()) {
      ledger.accept(letters.stream().map(Outbox.Letter::charge).toList());
      outbox.remove(letters);
    }
    return letters.size() == LETTERS_PER_DELIVERY;
  }
}
