package dev.allot.mapping.accounts;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.PriorUsage;
import dev.allot.api.v1.StorageQuota;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Validates an award, and fills in its defaults. */
public record AwardFields(Tariff tariff, LocalDate today) {
  public static final double MAX_YEARS = 1e9;
  public static final int MAX_TEXT = 1000;
  private static final int MAX_PERIOD_YEARS = 10;
  private static final int MAX_FILE_SYSTEMS = 20;

  /** Small enough that their sum over all awards cannot overflow. */
  private static final long MAX_COUNT = 1L << 40;

  private static final long MAX_BYTES = 1L << 60;

  public static String name(String field, String given) {
    return Names.name(field, given).toLowerCase(Locale.ROOT);
  }

  /** Passes the award's amendments through unchecked. */
  public Award checked(Award given) {
    String account = Names.account("award.account", given.getAccount());
    if (account.equals(Account.ROOT)) {
      throw ApiErrors.invalid(
          "award.account", "the root stands for the whole cluster. Award an account below it.");
    }
    LocalDate first = Dates.read("award.startDate", given.getStartDate());
    LocalDate last =
        given.getEndDate().isEmpty()
            ? first.plusYears(1).minusDays(1)
            : Dates.read("award.endDate", given.getEndDate());
    if (last.isBefore(first) || !last.isBefore(first.plusYears(MAX_PERIOD_YEARS))) {
      throw ApiErrors.invalid(
          "award.endDate",
          "is %s. Give a day from startDate to %d years after it."
              .formatted(last, MAX_PERIOD_YEARS));
    }
    Award.Builder award =
        Award.newBuilder()
            .setName(
                name(
                    "award.name",
                    given.getName().isEmpty() ? account + "-" + first.getYear() : given.getName()))
            .setAccount(account)
            .setStartDate(first.toString())
            .setEndDate(last.toString())
            .setCoreYears(years("award.coreYears", given.getCoreYears()))
            .setRguYears(years("award.rguYears", given.getRguYears()))
            .putAllStorage(storage(given.getStorageMap()))
            .setNote(Names.text("award.note", given.getNote(), MAX_TEXT))
            .addAllAmendments(given.getAmendmentsList());
    if (years("award.gpuYears", given.getGpuYears()) > 0) {
      convertGpus(given, award);
    }
    if (given.getCloud().getSerializedSize() > 0) {
      award.setCloud(cloud(given.getCloud()));
    }
    prior(given.getPriorUsage(), first, last).ifPresent(award::setPriorUsage);
    if (award.getCoreYears() + award.getRguYears() == 0
        && award.getStorageCount() == 0
        && !award.hasCloud()
        && award.getAmendmentsCount() == 0) {
      throw ApiErrors.invalid(
          "award", "gives nothing. Give it core-years, RGU- or GPU-years, storage or cloud.");
    }
    return award.build();
  }

  public static double years(String field, double value) {
    // Adding 0 turns -0 into 0, which a message would otherwise take for a value.
    return Ranges.real(field, value, 0, MAX_YEARS) + 0.0;
  }

  private void convertGpus(Award given, Award.Builder award) {
    String type = given.getGpuType().toLowerCase(Locale.ROOT);
    // A site's value for all other types must not hide a misspelt one.
    double rgus =
        given.getGpuYears()
            * (type.isEmpty() ? tariff.rgusOf(type) : tariff.listedRgus(type))
                .orElseThrow(
                    () ->
                        ApiErrors.invalid(
                            "award.gpuType",
                            (type.isEmpty()
                                    ? "is missing, and GPU-years need it."
                                    : ApiErrors.quote(type) + " has no RGU value.")
                                + " Use a type that the programme's rgus have, such as a100-40gb or h100, or add it there."));
    if (given.getRguYears() > 0 && Math.abs(given.getRguYears() - rgus) > rgus * 1e-9) {
      throw ApiErrors.invalid(
          "award.gpuYears",
          "comes to %s RGU-years, and rguYears differs. Give only one of them."
              .formatted(Ranges.text(rgus)));
    }
    award
        .setGpuYears(given.getGpuYears())
        .setGpuType(type)
        .setRguYears(years("award.rguYears", rgus));
  }

  private static Map<String, StorageQuota> storage(Map<String, StorageQuota> given) {
    Ranges.atMost("award.storage", given.size(), MAX_FILE_SYSTEMS);
    Map<String, StorageQuota> quotas = new TreeMap<>();
    given.forEach(
        (system, quota) -> {
          String name = name("award.storage", system);
          String field = "award.storage." + name;
          Ranges.within(field + ".files", quota.getFiles(), MAX_COUNT);
          if (Ranges.within(field + ".bytes", quota.getBytes(), MAX_BYTES) == 0) {
            throw ApiErrors.invalid(
                field + ".bytes",
                "is 0, which a file system takes for no limit. Give a size, or leave it out.");
          }
          if (quotas.put(name, quota) != null) {
            throw ApiErrors.invalid(field, "is given twice, in two spellings. Keep one.");
          }
        });
    return quotas;
  }

  private static CloudQuota cloud(CloudQuota given) {
    Ranges.within("award.cloud.vcpus", given.getVcpus(), MAX_COUNT);
    Ranges.within("award.cloud.memoryMib", given.getMemoryMib(), MAX_COUNT);
    Ranges.within("award.cloud.gpus", given.getGpus(), MAX_COUNT);
    Ranges.within("award.cloud.volumeBytes", given.getVolumeBytes(), MAX_BYTES);
    Ranges.within("award.cloud.instances", given.getInstances(), MAX_COUNT);
    return given;
  }

  private Optional<PriorUsage> prior(PriorUsage given, LocalDate first, LocalDate last) {
    String field = "award.priorUsage";
    if (years(field + ".coreYears", given.getCoreYears())
            + years(field + ".rguYears", given.getRguYears())
        == 0) {
      return Optional.empty();
    }
    LocalDate latest = today.isBefore(last) ? today : last;
    if (latest.isBefore(first)) {
      throw ApiErrors.invalid(field, "cannot be of an award that has yet to begin. Leave it out.");
    }
    LocalDate through =
        given.getThroughDate().isEmpty()
            ? latest
            : Dates.read(field + ".throughDate", given.getThroughDate());
    if (through.isBefore(first) || through.isAfter(latest)) {
      throw ApiErrors.invalid(
          field + ".throughDate",
          "is %s. Give a day from %s to %s.".formatted(through, first, latest));
    }
    return Optional.of(given.toBuilder().setThroughDate(through.toString()).build());
  }
}
