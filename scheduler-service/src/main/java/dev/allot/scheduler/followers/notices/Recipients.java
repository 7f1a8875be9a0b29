package dev.allot.scheduler.followers.notices;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Reads --mail-user. Only plain addresses pass, so none can add a header or a command. */
public final class Recipients {
  private static final int MOST = 5;
  private static final Pattern ADDRESS =
      Pattern.compile("[\\w%+'=-][\\w.%+'=-]{0,63}(@[A-Za-z0-9][A-Za-z0-9.-]{0,200})?");

  private Recipients() {}

  /** Whether it is up to five addresses or user names, with commas between. */
  public static boolean isValid(String list) {
    List<String> names = split(list);
    return names.size() <= MOST && names.stream().allMatch(ADDRESS.asMatchPredicate());
  }

  /** A name with no domain gets the sender's. */
  static List<String> of(String list, String sender) {
    return split(list).stream()
        .map(name -> name.contains("@") ? name : name + sender.substring(sender.indexOf('@')))
        .toList();
  }

  private static List<String> split(String list) {
    return Arrays.stream(list.split(",", -1)).map(String::strip).toList();
  }
}
