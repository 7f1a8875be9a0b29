package dev.allot.cli.allot.awards;

import dev.allot.api.v1.AccountQuotas;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.PriorUsage;
import dev.allot.api.v1.StorageQuota;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.Table;
import dev.allot.client.apply.ByteSizes;
import dev.allot.slurm.values.Memory;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats awards and quotas as text, as tables and as spreadsheets. */
final class AwardText {
  private AwardText() {}

  static String facts(Award award) {
    PriorUsage prior = award.getPriorUsage();
    Table table =
        new Table()
            .fact("Award", award.getName())
            .fact("Account", award.getAccount())
            .fact("Period", award.getStartDate() + " to " + award.getEndDate())
            .fact(
                "Compute",
                compute(award.getCoreYears(), award.getRguYears())
                    + (award.getGpuYears() == 0
                        ? ""
                        : " ("
                            + Cell.of(award.getGpuYears())
                            + " GPU-years "
                            + award.getGpuType()
                            + ")"))
            .fact("Storage", storage(award.getStorageMap()))
            .fact("Cloud", cloud(award.getCloud()))
            .fact(
                "Prior usage",
                award.hasPriorUsage()
                    ? compute(prior.getCoreYears(), prior.getRguYears())
                        + " through "
                        + prior.getThroughDate()
                    : "")
            .fact("Note", award.getNote());
    award
        .getAmendmentsList()
        .forEach(
            one ->
                table.add(
                    "Amended",
                    one.getDate()
                        + ", from "
                        + compute(one.getFormerCoreYears(), one.getFormerRguYears())
                        + ": "
                        + one.getReason()));
    return table.render();
  }

  static String table(List<Award> awards) {
    return new ListTable<>(awards)
        .column("AWARD", Award::getName)
        .column("ACCOUNT", Award::getAccount)
        .column("START", Award::getStartDate)
        .column("END", Award::getEndDate)
        .column("CORE-YEARS", award -> Cell.unlessZero(award.getCoreYears()))
        .column("RGU-YEARS", award -> Cell.unlessZero(award.getRguYears()))
        .column("STORAGE", award -> Cell.text(storage(award.getStorageMap())))
        .column("CLOUD", award -> Cell.text(cloud(award.getCloud())))
        .render();
  }

  /** A table with the columns that "allot award import" reads. */
  static Table sheet(List<Award> awards) {
    ListTable<Award> table =
        new ListTable<>(awards)
            .column("Name", Award::getName)
            .column("Account", Award::getAccount)
            .column("Start", Award::getStartDate)
            .column("End", Award::getEndDate)
            .column("Core-years", Award::getCoreYears)
            .column("RGU-years", award -> award.getGpuYears() > 0 ? "" : award.getRguYears())
            .column("GPU-years", Award::getGpuYears)
            .column("GPU type", Award::getGpuType)
            .column("Prior core-years", award -> award.getPriorUsage().getCoreYears())
            .column("Prior RGU-years", award -> award.getPriorUsage().getRguYears())
            .column("Prior through", award -> award.getPriorUsage().getThroughDate())
            .column("Note", Award::getNote);
    return withQuotas(table, awards, Award::getStorageMap, Award::getCloud);
  }

  static Table quotaSheet(List<AccountQuotas> all) {
    ListTable<AccountQuotas> table =
        new ListTable<>(all).column("Account", AccountQuotas::getAccount);
    return withQuotas(table, all, AccountQuotas::getStorageMap, AccountQuotas::getCloud);
  }

  static String storage(Map<String, StorageQuota> quotas) {
    return new TreeMap<>(quotas)
        .entrySet().stream()
            .map(
                quota ->
                    quota.getKey()
                        + "="
                        + ByteSizes.format(quota.getValue().getBytes())
                        + (quota.getValue().getFiles() == 0
                            ? ""
                            : ":" + quota.getValue().getFiles()))
            .collect(Collectors.joining(","));
  }

  static String cloud(CloudQuota cloud) {
    return Stream.of(
            "vcpus=" + cloud.getVcpus(),
            "memory=" + Memory.format(cloud.getMemoryMib()),
            "gpus=" + cloud.getGpus(),
            "volumes=" + ByteSizes.format(cloud.getVolumeBytes()),
            "instances=" + cloud.getInstances())
        .filter(part -> !part.endsWith("=0"))
        .collect(Collectors.joining(","));
  }

  private static String compute(double coreYears, double rguYears) {
    return Stream.of(Cell.of(coreYears) + " core-years", Cell.of(rguYears) + " RGU-years")
        .filter(part -> !part.startsWith("0 "))
        .collect(Collectors.joining(" and "));
  }

  private static <T> Table withQuotas(
      ListTable<T> table,
      List<T> items,
      Function<T, Map<String, StorageQuota>> storage,
      Function<T, CloudQuota> cloud) {
    Set<String> fileSystems = new TreeSet<>();
    items.forEach(item -> fileSystems.addAll(storage.apply(item).keySet()));
    for (String name : fileSystems) {
      Function<T, StorageQuota> quota =
          item -> storage.apply(item).getOrDefault(name, StorageQuota.getDefaultInstance());
      table.column(name + " storage TB", item -> terabytes(quota.apply(item).getBytes()));
      table.column(name + " files", item -> quota.apply(item).getFiles());
    }
    return table
        .column("Cloud vCPUs", item -> cloud.apply(item).getVcpus())
        .column("Cloud RAM GiB", item -> cloud.apply(item).getMemoryMib() / 1024.0)
        .column("Cloud GPUs", item -> cloud.apply(item).getGpus())
        .column("Cloud volumes TB", item -> terabytes(cloud.apply(item).getVolumeBytes()))
        .column("Cloud instances", item -> cloud.apply(item).getInstances());
  }

  private static BigDecimal terabytes(long bytes) {
    return BigDecimal.valueOf(bytes, 12);
  }
}
