package dev.allot.scheduler.commit;

import dev.allot.api.internal.v1.Charge;
import java.util.List;

/** Charges that are committed and not yet known to be in the ledger. */
public interface Outbox {
  /** One charge in the outbox. */
  record Entry(long id, Charge charge) {}

  List<Entry> oldest(int most);

  void remove(List<Entry> entries);
}
