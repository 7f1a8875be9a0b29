package dev.allot.agent.cache;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Divides the last-level cache through Linux's resctrl. Its groups hold CPUs and not tasks, so that
 * running jobs can be regrouped. It changes only its own groups and the default group's mask.
 */
public final class Resctrl {
  private static final String PREFIX = "allot_";
  private static final Set<String> NO_GROUPS = Set.of("info", "mon_data", "mon_groups");
  private static final int HEX = 16;
  private final ResctrlFiles files;

  /** The ids of the caches, for L3 or, with code and data apart, for L3CODE and L3DATA. */
  private final Map<String, List<String>> caches = new LinkedHashMap<>();

  private final int ways;
  private final int leastBits;
  private final int classes;
  private List<CacheMasks.Group> groups = List.of();

  /** Reads what resctrl supports, and throws if it cannot divide the cache. */
  public Resctrl(ResctrlFiles files) throws IOException {
    this.files = files;
    List<String> resources =
        files.folders("info").stream().filter(name -> !name.endsWith("_MON")).toList();
    String cache =
        resources.stream()
            .filter(name -> name.startsWith("L3"))
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "--resctrl names a folder without info/L3. Mount it with \"mount -t resctrl resctrl /sys/fs/resctrl\" if the CPU has the flag cat_l3, or leave the option out."));
    ways =
        Long.bitCount(
            Long.parseUnsignedLong(files.read("info/" + cache + "/cbm_mask").strip(), HEX));
    // AMD allows an empty mask, which no job should get.
    leastBits = Math.max(1, number("info/" + cache + "/min_cbm_bits"));
    int fewest = Integer.MAX_VALUE;
    for (String resource : resources) {
      fewest = Math.min(fewest, number("info/" + resource + "/num_closids"));
    }
    classes = fewest;
    files
        .read("schemata")
        .lines()
        .map(line -> line.strip().split(":", 2))
        .filter(line -> line[0].startsWith("L3"))
        .forEach(
            line ->
                caches.put(
                    line[0],
                    Stream.of(line[1].split(";", -1))
                        .map(domain -> domain.split("=", 2)[0].strip())
                        .toList()));
  }

  public int ways() {
    return ways;
  }

  int leastBits() {
    return leastBits;
  }

  /** Makes the tree hold these claims and no others, whatever an earlier agent left in it. */
  void apply(List<CacheMasks.Claim> claims) throws IOException {
    List<String> present =
        files.folders("").stream().filter(name -> !NO_GROUPS.contains(name)).toList();
    long foreign = present.stream().filter(name -> !name.startsWith(PREFIX)).count();
    long wanted =
        Math.min(classes - 1 - foreign, claims.stream().filter(claim -> claim.ways() > 0).count());
    int made = 0;
    while (made < wanted && (present.contains(PREFIX + made) || make(PREFIX + made))) {
      made++;
    }
    CacheMasks.Deal deal = CacheMasks.deal(claims, ways, leastBits, made);
    List<String> own = IntStream.range(0, made).mapToObj(number -> PREFIX + number).toList();
    for (String name : present) {
      if (name.startsWith(PREFIX) && !own.contains(name)) {
        files.removeGroup(name);
      }
    }
    groups = deal.groups();
    for (int number = 0; number < made; number++) {
      CacheMasks.Group group = groups.get(number);
      setMask(own.get(number) + "/schemata", group.mask());
      write(
          own.get(number) + "/cpus_list",
          group.cpus().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }
    setMask("schemata", deal.rest());
  }

  /** Gives the group of these CPUs only so many ways, until claims are next applied. */
  void narrow(List<Integer> cpus, int width) throws IOException {
    setMask(groupOf(cpus) + "/schemata", CacheMasks.run(0, width));
  }

  /**
   * The bytes that the group of these CPUs has moved to and from memory; none where they are not
   * counted.
   */
  OptionalLong trafficBytes(List<Integer> cpus) throws IOException {
    String data = groupOf(cpus) + "/mon_data";
    List<String> domains = files.folders(data);
    if (domains.isEmpty() || !files.read("info/L3_MON/mon_features").contains("mbm_total_bytes")) {
      return OptionalLong.empty();
    }
    long sum = 0;
    for (String domain : domains) {
      String count = files.read(data + "/" + domain + "/mbm_total_bytes").strip();
      // It may read "Unavailable" or "Error".
      if (!count.matches("\\d+")) {
        return OptionalLong.empty();
      }
      sum += Long.parseUnsignedLong(count);
    }
    return OptionalLong.of(sum);
  }

  private String groupOf(List<Integer> cpus) throws IOException {
    return PREFIX
        + IntStream.range(0, groups.size())
            .filter(number -> groups.get(number).cpus().equals(cpus))
            .findFirst()
            .orElseThrow(() -> new IOException("The job has no class of service to itself."));
  }

  /**
   * The kernel refuses when it is out of monitoring ids too, and while freed ones drain. Jobs then
   * share.
   */
  private boolean make(String group) throws IOException {
    try {
      files.makeGroup(group);
      return true;
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException _) {
      return false;
    }
  }

  /** Bandwidth is booked and never throttled, so the lines MB and SMBA are left as they are. */
  private void setMask(String path, long mask) throws IOException {
    write(
        path,
        caches.entrySet().stream()
            .map(
                line ->
                    line.getKey()
                        + ":"
                        + line.getValue().stream()
                            .map(id -> id + "=" + Long.toHexString(mask))
                            .collect(Collectors.joining(";")))
            .collect(Collectors.joining("\n")));
  }

  private void write(String path, String text) throws IOException {
    try {
      files.write(path, text + "\n");
    } catch (IOException e) {
      throw new IOException(
          "Cannot write %s of resctrl (%s): %s"
              .formatted(path, e, files.read("info/last_cmd_status").strip()),
          e);
    }
  }

  private int number(String path) throws IOException {
    return Integer.parseInt(files.read(path).strip());
  }
}
