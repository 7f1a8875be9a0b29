package dev.allot.slurm.launch;

import dev.allot.slurm.SyntaxException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The ulimits that a job or a step can inherit, under the names that --propagate uses. */
public enum ResourceLimit {
  AS("address space"),
  CORE("core file size"),
  CPU("cpu time"),
  DATA("data size"),
  FSIZE("file size"),
  MEMLOCK("locked memory"),
  NOFILE("open files"),
  NPROC("processes"),
  RSS("resident set"),
  STACK("stack size");

  public static final long UNLIMITED = -1;

  private final String title;

  ResourceLimit(String title) {
    this.title = "Max " + title + " ";
  }

  public static Optional<ResourceLimit> named(String name) {
    return Arrays.stream(values()).filter(limit -> limit.name().equals(name)).findAny();
  }

  public static String names(Set<ResourceLimit> limits) {
    return limits.stream().sorted().map(Enum::name).collect(Collectors.joining(","));
  }

  /** Reads ALL, NONE or names with commas. The empty list is ALL. */
  public static Set<ResourceLimit> parse(String list) {
    Set<ResourceLimit> limits = EnumSet.noneOf(ResourceLimit.class);
    for (String item : list.toUpperCase(Locale.ROOT).split(",", -1)) {
      if (list.isEmpty() || item.equals("ALL")) {
        limits.addAll(EnumSet.allOf(ResourceLimit.class));
      } else if (!item.equals("NONE")) {
        limits.add(
            named(item.replaceFirst("^RLIMIT_", ""))
                .orElseThrow(
                    () ->
                        new SyntaxException(
                            "%s is not a resource limit; use ALL, NONE or some of %s"
                                .formatted(
                                    SyntaxException.quote(item),
                                    names(EnumSet.allOf(ResourceLimit.class))))));
      }
    }
    return limits;
  }

  /** The soft limits in the text of Linux's /proc/PID/limits, by name. */
  public static SortedMap<String, Long> soft(String table) {
    SortedMap<String, Long> soft = new TreeMap<>();
    for (ResourceLimit limit : values()) {
      int title = table.indexOf(limit.title);
      if (title >= 0) {
        String rest = table.substring(title + limit.title.length()).stripLeading();
        soft.put(limit.name(), amount(rest.substring(0, rest.indexOf(' '))));
      }
    }
    return soft;
  }

  /** A number or "unlimited", as the kernel and the shell print it. */
  public static long amount(String word) {
    return word.equals("unlimited") ? UNLIMITED : Math.max(UNLIMITED, Long.parseUnsignedLong(word));
  }

  /**
   * Those of a caller's limits that go along. Without --propagate all do, except that locked memory
   * goes only from within a job: a login host's few megabytes are too little for InfiniBand.
   */
  public static SortedMap<String, Long> carried(
      Map<String, Long> own, Optional<String> propagate, Map<String, String> environment) {
    Set<ResourceLimit> chosen = parse(propagate.orElse(""));
    if (propagate.isEmpty() && !environment.containsKey("ALLOT_SCRIPT_DIR")) {
      chosen.remove(MEMLOCK);
    }
    SortedMap<String, Long> carried = new TreeMap<>(own);
    carried.keySet().removeIf(name -> named(name).filter(chosen::contains).isEmpty());
    return carried;
  }
}
