package dev.allot.accounting.awards;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.ImportedAward;
import dev.allot.api.v1.PriorUsage;
import dev.allot.api.v1.StorageQuota;
import dev.allot.platform.errors.ApiErrors;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Merges an imported row into an existing award. Fields that the row leaves out keep their values.
 */
final class AwardOverlay {
  private static final Pattern STORAGE = Pattern.compile("storage\\.(.+)\\.(bytes|files)");
  private static final String CLOUD = "cloud.";

  private AwardOverlay() {}

  /**
   * The result is not yet validated. It has both RGU-years and GPU-years only if the row gives
   * both.
   */
  static Award of(Award before, ImportedAward row) {
    Award given = row.getAward();
    Award.Builder after = before.toBuilder().clearAmendments();
    row.getZeroedList().forEach(path -> zero(after, path));
    if (given.getRguYears() > 0 && given.getRguYears() != before.getRguYears()) {
      after.clearGpuYears().clearGpuType();
    }
    if (after.getGpuYears() + given.getGpuYears() > 0) {
      after.clearRguYears();
    }
    after.mergeFrom(given.toBuilder().clearStorage().clearAmendments().build());
    PriorUsage prior = after.getPriorUsage();
    if (given.getPriorUsage().getThroughDate().isEmpty() && !prior.equals(before.getPriorUsage())) {
      after.getPriorUsageBuilder().clearThroughDate();
    }
    given
        .getStorageMap()
        .forEach(
            (system, quota) -> {
              String name = system.toLowerCase(Locale.ROOT);
              after.putStorage(name, quota(after, name).mergeFrom(quota).build());
            });
    return after.build();
  }

  private static void zero(Award.Builder award, String path) {
    Matcher storage = STORAGE.matcher(path);
    FieldDescriptor cloud =
        path.startsWith(CLOUD)
            ? CloudQuota.getDescriptor().findFieldByName(path.substring(CLOUD.length()))
            : null;
    if (cloud != null) {
      award.getCloudBuilder().clearField(cloud);
    } else if (storage.matches()) {
      String system = storage.group(1).toLowerCase(Locale.ROOT);
      if (storage.group(2).equals("bytes")) {
        award.removeStorage(system);
      } else if (award.containsStorage(system)) {
        award.putStorage(system, quota(award, system).clearFiles().build());
      }
    } else {
      switch (path) {
        case "core_years" -> award.clearCoreYears();
        case "rgu_years" -> award.clearRguYears().clearGpuYears();
        case "gpu_years" ->
            award.setRguYears(award.getGpuYears() > 0 ? 0 : award.getRguYears()).clearGpuYears();
        default ->
            throw ApiErrors.invalid(
                "zeroed",
                ApiErrors.quote(path) + " is no amount of an award. Name one such as core_years.");
      }
    }
  }

  private static StorageQuota.Builder quota(Award.Builder award, String system) {
    return award.getStorageOrDefault(system, StorageQuota.getDefaultInstance()).toBuilder();
  }
}
