package dev.allot.cli.allot.output;

import com.google.protobuf.Message;
import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Billing;
import dev.allot.api.v1.Limits;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Rank;
import dev.allot.slurm.values.LimitAmounts;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Formats the access lists, limits and other parts that several kinds of setting share. */
public final class SettingText {
  private SettingText() {}

  public static String access(AccessList access, String whenNoneIsListed) {
    List<String> parts = new ArrayList<>();
    if (access.getUsersCount() > 0) {
      parts.add("users " + String.join(",", access.getUsersList()));
    }
    if (access.getAccountsCount() > 0) {
      parts.add("accounts " + String.join(",", access.getAccountsList()));
    }
    String listed = String.join(" and ", parts);
    if (access.getGroupsCount() > 0) {
      listed +=
          (parts.isEmpty() ? "" : " within ")
              + "groups "
              + String.join(",", access.getGroupsList());
    }
    return (listed.isEmpty() ? whenNoneIsListed : listed)
        + (access.getDeniedAccountsCount() == 0
            ? ""
            : " but not accounts " + String.join(",", access.getDeniedAccountsList()));
  }

  public static String preemption(Rank rank) {
    if (rank.getPreemption() == Preemption.PREEMPTION_UNSPECIFIED) {
      return "-";
    }
    long grace = rank.getGraceTime().getSeconds();
    return word(rank.getPreemption()) + (grace == 0 ? "" : " after " + TimeSpans.compact(grace));
  }

  public static String limits(Limits limits) {
    return LimitAmounts.of(limits).entrySet().stream()
        .map(Object::toString)
        .collect(Collectors.joining(","));
  }

  /**
   * Each set of limits that a QOS or some terms have, but for those named, such as "per job
   * cpus=4".
   */
  public static List<String> limitsOf(Message holder, String... except) {
    return LimitAmounts.fieldsOf(holder).stream()
        .filter(field -> holder.hasField(field) && !List.of(except).contains(field.getName()))
        .map(
            field ->
                field.getName().replace('_', ' ') + " " + limits((Limits) holder.getField(field)))
        .filter(text -> !text.endsWith(" "))
        .toList();
  }

  /** Such as "cpu=1,memoryGib=0.25". */
  public static String billing(Billing billing) {
    Map<String, Double> weights =
        new TreeMap<>(
            Map.of(
                "cpu",
                billing.getCpu(),
                "memoryGib",
                billing.getMemoryGib(),
                "gpu",
                billing.getGpu()));
    billing.getGpuTypesMap().forEach((type, weight) -> weights.put("gpu:" + type, weight));
    billing.getLicencesMap().forEach((name, weight) -> weights.put("licence:" + name, weight));
    weights.values().removeIf(weight -> weight == 0);
    String text =
        weights.entrySet().stream()
            .map(weight -> weight.getKey() + "=" + Cell.of(weight.getValue()))
            .collect(Collectors.joining(","));
    return text.isEmpty() ? "free" : text + (billing.getLargest() ? " (largest)" : "");
  }

  /** "daily" for REPEAT_DAILY. */
  public static String word(Enum<?> choice) {
    return choice.name().substring(choice.name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
