package dev.allot.sheets;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.ImportedAward;
import dev.allot.api.v1.StorageQuota;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Builds an award from the cells of one row. */
final class AwardRow {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.@-]*(?<!\\.)");
  private static final int BYTES_PER_MIB = 1 << 20;

  private final ImportedAward.Builder imported = ImportedAward.newBuilder();
  private final Award.Builder award = imported.getAwardBuilder();
  private final NumberParser numbers;
  private final DateParser dates;

  AwardRow(NumberParser numbers, DateParser dates) {
    this.numbers = numbers;
    this.dates = dates;
  }

  void set(Heading heading, String cell) {

    String unit = heading.unit();
    switch (heading.column()) {
      case ACCOUNT -> award.setAccount(name(cell));
      case NAME -> award.setName(name(cell));
      case PARENT -> imported.setParent(name(cell));
      case START -> award.setStartDate(dates.read(cell).toString());
      case END -> award.setEndDate(dates.read(cell).toString());
      case CORE_YEARS -> award.setCoreYears(numbers.read(cell).doubleValue());
      case RGU_YEARS -> award.setRguYears(numbers.read(cell).doubleValue());
      case GPU_YEARS -> award.setGpuYears(numbers.read(cell).doubleValue());
      case GPU_TYPE -> award.setGpuType(name(cell));
      case PRIOR_CORE_YEARS ->
          award.getPriorUsageBuilder().setCoreYears(numbers.read(cell).doubleValue());
      case PRIOR_RGU_YEARS ->
          award.getPriorUsageBuilder().setRguYears(numbers.read(cell).doubleValue());
      case PRIOR_THROUGH ->
          award.getPriorUsageBuilder().setThroughDate(dates.read(cell).toString());
      case VCPUS -> award.getCloudBuilder().setVcpus(numbers.whole(cell));
      case CLOUD_GPUS -> award.getCloudBuilder().setGpus(numbers.whole(cell));
      case INSTANCES -> award.getCloudBuilder().setInstances(numbers.whole(cell));
      case CLOUD_MEMORY ->
          award
              .getCloudBuilder()
              .setMemoryMib(Math.ceilDiv(numbers.bytes(cell, unit, true), BYTES_PER_MIB));
      case CLOUD_VOLUMES ->
          award.getCloudBuilder().setVolumeBytes(numbers.bytes(cell, unit, false));
      case STORAGE -> store(heading, quota(heading).setBytes(numbers.bytes(cell, unit, false)));
      case FILES -> store(heading, quota(heading).setFiles(numbers.whole(cell)));
      case COORDINATORS -> imported.addAllCoordinators(users(cell));
      case MEMBERS -> imported.addAllMembers(users(cell));
      case NOTE ->
          award.setNote(
              SafeCsv.unguarded(cell).replaceAll("\\h*[\\p{Cc}\\v][\\p{Cc}\\v\\h]*", " ").strip());
    }
    if (heading.column().isAwarded() && numbers.isZero(cell)) {
      imported.addZeroed(path(heading));
    }
  }

  ImportedAward finish(String source) {
    if (award.getAccount().isEmpty()) {
      throw new SheetException(
          "it has no account; add one or, if this is a row of totals, begin it with 'Total'");
    }

    if (!award.getEndDate().isEmpty() && award.getEndDate().compareTo(award.getStartDate()) < 0) {
      throw new SheetException(
          "it ends on "
              + award.getEndDate()
              + ", before its start on "
              + award.getStartDate()
              + "; correct one");
    }
    if (award.getGpuYears() > 0 && award.getRguYears() > 0) {
      throw new SheetException("it has both GPU-years and RGU-years; keep one");
    }
    // Spreadsheets often have 0 where nothing is meant.
    if (award.getCloud().equals(CloudQuota.getDefaultInstance())) {
      award.clearCloud();
    }
    if (award.getPriorUsage().getCoreYears() == 0 && award.getPriorUsage().getRguYears() == 0) {
      award.clearPriorUsage();
    }
    return imported.setSource(source).build();
  }

  private static String path(Heading heading) {
    return switch (heading.column()) {
      case STORAGE -> "storage." + heading.fileSystem() + ".bytes";
      case FILES -> "storage." + heading.fileSystem() + ".files";
      case VCPUS -> "cloud.vcpus";
      case CLOUD_GPUS -> "cloud.gpus";
      case INSTANCES -> "cloud.instances";
      case CLOUD_MEMORY -> "cloud.memory_mib";
      case CLOUD_VOLUMES -> "cloud.volume_bytes";
      default -> heading.column().name().toLowerCase(Locale.ROOT);
    };
  }

  private StorageQuota.Builder quota(Heading heading) {
    return award
        .getStorageOrDefault(heading.fileSystem(), StorageQuota.getDefaultInstance())
        .toBuilder();
  }

  private void store(Heading heading, StorageQuota.Builder quota) {
    if (quota.getBytes() > 0 || quota.getFiles() > 0) {
      award.putStorage(heading.fileSystem(), quota.build());
    }
  }

  private static String name(String cell) {
    if (!NAME.matcher(cell).matches()) {
      throw new SheetException(
          SheetException.quote(cell)
              + " is not a name; use letters, digits, '.', '_' and '-' alone, with no '.' at the end");
    }
    return cell.toLowerCase(Locale.ROOT);
  }

  /** User names keep their case, so a person's own name must not pass for two of them. */
  private static List<String> users(String cell) {
    List<String> users =
        Pattern.compile("[\\s,;|]+")
            .splitAsStream(cell)
            .filter(user -> !user.isEmpty())
            .distinct()
            .toList();
    for (String user : users) {
      if (!NAME.matcher(user).matches() || user.matches("[A-Z][a-z].*|and")) {
        throw new SheetException(
            SheetException.quote(user)
                + " does not look like a user name; list login names, such as 'alice bob'");
      }
    }
    return users;
  }
}
