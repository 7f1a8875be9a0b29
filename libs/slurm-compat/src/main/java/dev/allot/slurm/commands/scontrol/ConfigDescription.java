package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Policy;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Formats the lines of "scontrol show config" that tools read, with Allot's values. */
public final class ConfigDescription {
  /** The release whose commands these follow. */
  public static final String SLURM_VERSION = "22.05.8";

  private ConfigDescription() {}

  public static List<String> lines(Policy policy, ZonedDateTime now) {
    PriorityWeights weights = policy.getWeights();
    Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.put("AccountingStorageType", "accounting_storage/slurmdbd");
    values.put("ClusterName", ThisCluster.NAME);
    values.put("GresTypes", "gpu");
    values.put("JobRequeue", 1);
    values.put("Licenses", KeyValueRecord.orNull(Licences.format(policy.getLicencesMap())));
    values.put("MaxArraySize", ArraySpec.MAX_INDEX + 1);
    values.put("MinJobAge", Squeue.ENDED_JOB_AGE.toSeconds() + " sec");
    values.put("MpiDefault", "pmi2");
    values.put("PriorityType", "priority/multifactor");
    values.put("PriorityWeightAge", weights.getAge());
    values.put("PriorityWeightFairShare", weights.getFairShare());
    values.put("PriorityWeightJobSize", weights.getSize());
    values.put("PriorityWeightPartition", weights.getPartition());
    values.put("PriorityWeightQOS", weights.getQos());
    values.put("SchedulerType", "sched/backfill");
    values.put("SelectType", "select/cons_tres");
    values.put("SelectTypeParameters", "CR_CPU_MEMORY");
    values.put("SLURM_VERSION", SLURM_VERSION);
    return Stream.concat(
            Stream.of(
                "Configuration data as of "
                    + DateTimes.format(DateTimes.timestamp(now), now.getZone())),
            values.entrySet().stream()
                .map(
                    value ->
                        FixedWidth.fit(value.getKey(), 23, false, "") + " = " + value.getValue()))
        .toList();
  }
}
