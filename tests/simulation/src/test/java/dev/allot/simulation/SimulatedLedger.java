package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.accounting.ledger.Ledger;
import dev.allot.accounting.ledger.LedgerEntry;
import dev.allot.api.internal.v1.Charge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The ledger's core and table, behind calls that may fail, come twice, or overtake each other. */
final class SimulatedLedger {
  final List<LedgerEntry> rows = new ArrayList<>();
  private final Map<List<Long>, LedgerEntry> byKey = new HashMap<>();
  private final World world;
  private final Ledger ledger;
  private final World.Life late;

  SimulatedLedger(World world) {
    this.world = world;
    Schema schema = new Schema(world);
    ledger = new Ledger((entries, _) -> schema.transact(() -> addMissing(entries)));
    late = world.newLife(() -> {});
  }

  void call(List<Charge> charges) {
    if (world.unlucky(10)) {
      late.after(world.random.nextInt(20_000), () -> arriveLate(charges));
      throw new Schema.Outage();
    }
    ledger.record(charges);
  }

  Map<Long, Long> millisByJob() {
    return rows.stream()
        .collect(
            Collectors.toMap(
                LedgerEntry::job,
                row -> row.sign() * (row.toMillis() - row.fromMillis()),
                Long::sum));
  }

  private void arriveLate(List<Charge> charges) {
    try {
      ledger.record(charges);
    } catch (Schema.Outage _) {
      // Its caller has long given up.
    }
  }

  private int addMissing(List<LedgerEntry> entries) {
    int before = rows.size();
    for (LedgerEntry entry : entries) {
      LedgerEntry known =
          byKey.putIfAbsent(
              List.of(entry.job(), (long) entry.attempt(), (long) entry.interval()), entry);
      if (known == null || world.bug == Bug.NO_DEDUPLICATION) {
        rows.add(entry);
      } else {
        assertThat(entry).as("a charge that is sent again is the same").isEqualTo(known);
      }
    }
    return rows.size() - before;
  }
}
