package dev.allot.scheduler.commit;

import dev.allot.api.internal.v1.Charge;
import java.util.List;

/** Charges that are committed and not yet known to be in the ledger. */
public interface Outbox {
  /** One charge in the outbox. */
  record Letter(long id, Charge charge) {}

  List<Letter> oldest(int most);

  void remove(List<Letter> letters);
}
