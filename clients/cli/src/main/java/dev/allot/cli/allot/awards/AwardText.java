package dev.allot.cli.allot.awards;

import dev.allot.api.v1.AccountQuotas;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.PriorUsage;
import dev.allot.api.v1.StorageQuota;
import dev.allot.cli.allot.output.Figure;
import dev.allot.cli.allot.output.Table;
import dev.allot.client.apply.ByteSizes;
import dev.allot.slurm.values.Memory;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Awards and quotas in words and in tables. */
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
                            + Figure.of(award.getGpuYears())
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
    Table table =
        new Table()
            .add("AWARD", "ACCOUNT", "START", "END", "CORE-YEARS", "RGU-YEARS", "STORAGE", "CLOUD");
    awards.forEach(
        award ->
            table.add(
                award.getName(),
                award.getAccount(),
                award.getStartDate(),
                award.getEndDate(),
                Figure.unlessZero(award.getCoreYears()),
                Figure.unlessZero(award.getRguYears()),
                Figure.text(storage(award.getStorageMap())),
                Figure.text(cloud(award.getCloud()))));
    return table.render();
  }

  /** With the columns that an import reads. */
  static Table sheet(List<Award> awards) {
    List<String> systems = fileSystems(awards.stream().map(Award::getStorageMap));
    Table table =
        new Table()
            .add(
                Stream.concat(
                        Stream.of(
                            "Name",
                            "Account",
                            "Start",
                            "End",
                            "Core-years",
                            "RGU-years",
                            "GPU-years",
                            "GPU type",
                            "Prior core-years",
                            "Prior RGU-years",
                            "Prior through",
                            "Note"),
                        quotaHeadings(systems))
                    .toArray());
    for (Award award : awards) {
      PriorUsage prior = award.getPriorUsage();
      table.add(
          Stream.concat(
                  Stream.of(
                      award.getName(),
                      award.getAccount(),
                      award.getStartDate(),
                      award.getEndDate(),
                      award.getCoreYears(),
                      award.getGpuYears() > 0 ? "" : award.getRguYears(),
                      award.getGpuYears(),
                      award.getGpuType(),
                      prior.getCoreYears(),
                      prior.getRguYears(),
                      prior.getThroughDate(),
                      award.getNote()),
                  quotaCells(systems, award.getStorageMap(), award.getCloud()))
              .toArray());
    }
    return table;
  }

  static Table quotaSheet(List<AccountQuotas> all) {
    List<String> systems = fileSystems(all.stream().map(AccountQuotas::getStorageMap));
    Table table =
        new Table().add(Stream.concat(Stream.of("Account"), quotaHeadings(systems)).toArray());
    all.forEach(
        quotas ->
            table.add(
                Stream.concat(
                        Stream.of(quotas.getAccount()),
                        quotaCells(systems, quotas.getStorageMap(), quotas.getCloud()))
                    .toArray()));
    return table;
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
    return Stream.of(Figure.of(coreYears) + " core-years", Figure.of(rguYears) + " RGU-years")
        .filter(part -> !part.startsWith("0 "))
        .collect(Collectors.joining(" and "));
  }

  private static List<String> fileSystems(Stream<Map<String, StorageQuota>> quotas) {
    return quotas.flatMap(map -> map.keySet().stream()).distinct().sorted().toList();
  }

  private static Stream<String> quotaHeadings(List<String> systems) {
    return Stream.concat(
        systems.stream().flatMap(name -> Stream.of(name + " storage TB", name + " files")),
        Stream.of(
            "Cloud vCPUs", "Cloud RAM GiB", "Cloud GPUs", "Cloud volumes TB", "Cloud instances"));
  }

  private static Stream<Object> quotaCells(
      List<String> systems, Map<String, StorageQuota> storage, CloudQuota cloud) {
    return Stream.concat(
        systems.stream()
            .map(name -> storage.getOrDefault(name, StorageQuota.getDefaultInstance()))
            .flatMap(quota -> Stream.of(terabytes(quota.getBytes()), quota.getFiles())),
        Stream.of(
            cloud.getVcpus(),
            cloud.getMemoryMib() / 1024.0,
            cloud.getGpus(),
            terabytes(cloud.getVolumeBytes()),
            cloud.getInstances()));
  }

  private static BigDecimal terabytes(long bytes) {
    return BigDecimal.valueOf(bytes, 12);
  }
}
