package dev.allot.accounting.awards;

import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import dev.allot.accounting.ledger.TimeZoneRecount;
import dev.allot.accounting.ledger.UnpricedGpus;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.ProgrammeState;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Programme;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.UpdateMasks;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Changes the site's accounting settings, and updates the stored usage that depends on them. */
record ProgrammeEditor(Transaction transaction) {
  private static final List<String> CHANGEABLE =
      Programme.getDescriptor().getFields().stream().map(field -> field.getName()).toList();
  private static final long LEAST_HALF_LIFE_SECONDS = 3600;
  private static final long MOST_HALF_LIFE_SECONDS = 36_525L * 24 * 3600;
  private static final double LEAST_RATIO = 0.001;
  private static final double MOST_RATIO = 1e6;
  private static final int MAX_GPU_TYPES = 1000;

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
    ProgrammeState after =
        new ProgrammeState(
            before.version(),
            checked(UpdateMasks.merge(paths, given, before.given().toBuilder())),
            before.decay());
    checkRanges(after.filled());
    return after;
  }

  private boolean movesDays(ProgrammeState after) {
    return !after.zone().getRules().equals(transaction.programme().zone().getRules());
  }

  private static Programme checked(Programme.Builder draft) {
    if (draft.hasTimeZone() && !ZoneId.getAvailableZoneIds().contains(draft.getTimeZone())) {
      throw ApiErrors.invalid(
          "programme.timeZone",
          ApiErrors.quote(draft.getTimeZone())
              + " is unknown. Give an IANA name such as America/Toronto.");
    }
    String field = "programme.rgus";
    Ranges.atMost(field, draft.getRgusCount(), MAX_GPU_TYPES);
    Map<String, Double> rgus = new TreeMap<>();
    for (Map.Entry<String, Double> entry : draft.getRgusMap().entrySet()) {
      String type = AwardFields.name(field, entry.getKey());
      if (rgus.put(type, Ranges.real(field + "." + type, entry.getValue(), LEAST_RATIO, MOST_RATIO))
          != null) {
        throw ApiErrors.invalid(field + "." + type, "is given twice, in two spellings. Keep one.");
      }
    }
    return draft.clearRgus().putAllRgus(rgus).build();
  }

  private static void checkRanges(Programme all) {
    long halfLife = all.getHalfLife().getSeconds();
    if (!Durations.isValid(all.getHalfLife())
        || halfLife < LEAST_HALF_LIFE_SECONDS
        || halfLife > MOST_HALF_LIFE_SECONDS) {
      throw ApiErrors.invalid(
          "programme.halfLife", "is out of range. Give a duration from an hour to 100 years.");
    }
    double most = (double) Ranges.MAX_AMOUNT;
    Ranges.real("programme.memoryMibPerCore", (double) all.getMemoryMibPerCore(), 1, most);
    Ranges.real("programme.memoryMibPerRgu", (double) all.getMemoryMibPerRgu(), 1, most);
    Ranges.real("programme.coresPerRgu", all.getCoresPerRgu(), LEAST_RATIO, MOST_RATIO);
    if (all.hasDefaultRgus()) {
      Ranges.real("programme.defaultRgus", all.getDefaultRgus(), LEAST_RATIO, MOST_RATIO);
    }
    Ranges.real("programme.cores", all.getCores(), 0, AwardFields.MAX_YEARS);
    Ranges.real("programme.totalRgus", all.getTotalRgus(), 0, AwardFields.MAX_YEARS);
  }
}
