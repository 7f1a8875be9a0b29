package dev.allot.accounting.awards;

import com.google.common.math.LongMath;
import dev.allot.api.v1.AccountQuotas;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.StorageQuota;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The storage and cloud quotas on one day.
 *
 * @param inForce each account's quotas on that day
 * @param held every quota that any account has had up to that day, including ended ones
 */
record Quotas(NavigableMap<String, AccountQuotas> inForce, List<PastQuota> held) {
  static Quotas on(LocalDate day, List<Award> awards, List<PastQuota> former) {
    NavigableMap<String, AccountQuotas> inForce = new TreeMap<>();
    Set<PastQuota> held =
        new TreeSet<>(
            Comparator.comparing(PastQuota::account).thenComparing(PastQuota::fileSystem));
    held.addAll(former);
    for (Award award : awards) {
      if (!LocalDate.parse(award.getStartDate()).isAfter(day)
          && (award.hasCloud() || award.getStorageCount() > 0)) {
        PastQuota.of(award).forEach(held::add);
        if (!LocalDate.parse(award.getEndDate()).isBefore(day)) {
          inForce.put(
              award.getAccount(),
              plus(
                  inForce.getOrDefault(award.getAccount(), AccountQuotas.getDefaultInstance()),
                  award));
        }
      }
    }
    return new Quotas(inForce, List.copyOf(held));
  }

  /** The account's quotas, which are empty if none is in force. */
  AccountQuotas of(String account) {
    return inForce.getOrDefault(account, AccountQuotas.getDefaultInstance());
  }

  private static AccountQuotas plus(AccountQuotas sum, Award award) {
    AccountQuotas.Builder next = sum.toBuilder().setAccount(award.getAccount());
    award
        .getStorageMap()
        .forEach(
            (system, added) -> {
              StorageQuota had = sum.getStorageOrDefault(system, StorageQuota.getDefaultInstance());
              next.putStorage(
                  system,
                  StorageQuota.newBuilder()
                      .setBytes(LongMath.saturatedAdd(had.getBytes(), added.getBytes()))
                      .setFiles(had.getFiles() + added.getFiles())
                      .build());
            });
    if (award.hasCloud()) {
      CloudQuota had = sum.getCloud();
      CloudQuota added = award.getCloud();
      next.getCloudBuilder()
          .setVcpus(had.getVcpus() + added.getVcpus())
          .setMemoryMib(had.getMemoryMib() + added.getMemoryMib())
          .setGpus(had.getGpus() + added.getGpus())
          .setVolumeBytes(LongMath.saturatedAdd(had.getVolumeBytes(), added.getVolumeBytes()))
          .setInstances(had.getInstances() + added.getInstances());
    }
    return next.build();
  }
}
