package dev.allot.mapping.accounts;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Programme;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;

/** Validates the site's accounting settings, and fills in their defaults. */
public final class ProgrammeFields {
  private static final long LEAST_HALF_LIFE_SECONDS = 3600;
  private static final long MOST_HALF_LIFE_SECONDS = 36_525L * 24 * 3600;
  private static final double LEAST_RATIO = 0.001;
  private static final double MOST_RATIO = 1e6;
  private static final int MAX_GPU_TYPES = 1000;

  private ProgrammeFields() {}

  public static Programme checked(Programme.Builder draft) {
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
    Programme checked = draft.clearRgus().putAllRgus(rgus).build();
    checkRanges(filled(checked));
    return checked;
  }

  /** The settings with every default filled in. */
  public static Programme filled(Programme given) {
    Tariff tariff = Tariff.DEFAULT;
    return Programme.newBuilder()
        .setTimeZone("UTC")
        .setMemoryMibPerCore(tariff.mibPerCore())
        .setCoresPerRgu(tariff.coresPerRgu())
        .setMemoryMibPerRgu(tariff.mibPerRgu())
        .putAllRgus(new TreeMap<>(tariff.rgus()))
        .setCores(0)
        .setTotalRgus(0)
        .mergeFrom(given)
        .setHalfLife(
            given.hasHalfLife()
                ? given.getHalfLife()
                : Durations.fromMillis(Decay.WEEK.halfLifeMillis()))
        .build();
  }

  public static Tariff tariff(Programme given) {
    Programme all = filled(given);
    return new Tariff(
        all.getMemoryMibPerCore(),
        all.getCoresPerRgu(),
        all.getMemoryMibPerRgu(),
        all.getRgusMap(),
        all.getDefaultRgus());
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
