package dev.allot.cli.allot;

import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Rank;
import dev.allot.slurm.values.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The parts that partitions, QOS and reservations share, in words. */
final class SettingText {
  private SettingText() {}

  static String access(AccessList access, String whenNoneIsListed) {
    List<String> parts = new ArrayList<>();
    if (access.getUsersCount() > 0) {
      parts.add("users " + String.join(",", access.getUsersList()));
    }
    if (access.getAccountsCount() > 0) {
      parts.add("accounts " + String.join(",", access.getAccountsList()));
    }
    return (parts.isEmpty() ? whenNoneIsListed : String.join(" and ", parts))
        + (access.getDeniedAccountsCount() == 0
            ? ""
            : " but not accounts " + String.join(",", access.getDeniedAccountsList()));
  }

  static String preemption(Rank rank) {
    if (rank.getPreemption() == Preemption.PREEMPTION_UNSPECIFIED) {
      return "-";
    }
    long grace = rank.getGraceTime().getSeconds();
    return word(rank.getPreemption()) + (grace == 0 ? "" : " after " + Times.compact(grace));
  }

  /** "daily" for REPEAT_DAILY. */
  static String word(Enum<?> choice) {
    return choice.name().substring(choice.name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
