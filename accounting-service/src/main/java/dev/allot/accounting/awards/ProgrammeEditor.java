package dev.allot.accounting.awards;

import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import dev.allot.accounting.ledger.TimeZoneRecount;
import dev.allot.accounting.ledger.UnpricedGpus;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Programme;
import dev.allot.mapping.accounts.ProgrammeFields;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.UpdateMasks;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Changes the site's accounting settings, and updates the stored usage that depends on them. */
record ProgrammeEditor(Transaction transaction) {
  private static final List<String> CHANGEABLE =
      Programme.getDescriptor().getFields().stream().map(field -> field.getName()).toList();

  /** If the time zone changes, starts to recount usage by day. This part takes no lock. */
  Optional<TimeZoneRecount> prepare(Programme given, FieldMask mask) {
    ProgrammeState after = changed(given, mask);
    return movesDays(after)
        ? Optional.of(new TimeZoneRecount(transaction, after))
        : Optional.empty();
  }

  Programme update(Programme given, FieldMask mask, Optional<TimeZoneRecount> recount) {
    ProgrammeState before = transaction.programme();
    ProgrammeState after = changed(given, mask);
    Programme filled = after.filled();
    if (movesDays(after) && !recount.map(begun -> begun.finish(transaction, after)).orElse(false)) {
      throw ApiErrors.unavailable(
          "Earlier days changed while they were counted for the new time zone. Try again.");
    }
    if (!after.tariff().equals(before.tariff())) {
      new UnpricedGpus(transaction).charge(after);
    }
    JdbcClient jdbc = transaction.jdbc();
    jdbc.sql("UPDATE programme SET record = ?").param(after.given().toByteArray()).update();
    if (!filled.getHalfLife().equals(before.filled().getHalfLife())) {
      jdbc.sql(
              "INSERT INTO half_lives VALUES (?, ?) ON CONFLICT (from_millis) DO UPDATE SET millis = excluded.millis")
          .params(transaction.nowMillis(), Durations.toMillis(filled.getHalfLife()))
          .update();
    }

    if (!filled.equals(before.filled())) {
      transaction.audit("programme.update", "", "", AuditDiff.between(before.filled(), filled), "");
    }
    return filled;
  }

  private ProgrammeState changed(Programme given, FieldMask mask) {
    ProgrammeState before = transaction.programme();
    List<String> paths = UpdateMasks.paths(mask, given, "", CHANGEABLE);
    return new ProgrammeState(
        before.version(),
        ProgrammeFields.checked(UpdateMasks.merge(paths, given, before.given().toBuilder())),
        before.decay());
  }

  private boolean movesDays(ProgrammeState after) {
    return !after.zone().getRules().equals(transaction.programme().zone().getRules());
  }
}
