package dev.allot.agent.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A resctrl tree in memory that refuses what the kernel's documentation says that it refuses. */
public final class FakeResctrl implements ResctrlFiles {
  /** What differs between machines. */
  public record Form(
      List<String> caches,
      List<Integer> ids,
      int ways,
      int leastBits,
      boolean sparse,
      int classes,
      String bandwidth) {
    public static final Form INTEL = new Form(List.of("L3"), List.of(0, 1), 20, 2, false, 8, "100");
    public static final Form INTEL_CDP =
        new Form(List.of("L3CODE", "L3DATA"), List.of(0, 2), 11, 1, false, 4, "100");
    public static final Form AMD =
        new Form(List.of("L3"), List.of(0, 1, 4, 5), 16, 0, true, 16, " 2048");
  }

  private static final int CPUS = 1024;
  private final Form form;
  private final Map<String, Map<String, Long>> groups = new TreeMap<>();
  private final Map<Integer, String> owners = new TreeMap<>();
  private String status = "ok";
  public volatile int monitorIds = Integer.MAX_VALUE;
  public volatile String traffic = "0";

  public FakeResctrl(Form form) {
    this.form = form;
    groups.put("", fullMasks());
  }

  /** The mask that a CPU fills, which must be the same in every cache. */
  public synchronized long mask(int cpu) {
    Set<Long> masks = Set.copyOf(groups.get(owners.getOrDefault(cpu, "")).values());
    assertThat(masks).hasSize(1);
    return masks.iterator().next();
  }

  public synchronized List<String> groups() {
    return groups.keySet().stream().filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public synchronized String read(String path) throws IOException {
    String[] parts = path.split("/", -1);
    boolean cache = parts.length == 3 && form.caches.contains(parts[1]);
    String text =
        switch (parts[parts.length - 1]) {
          case "cbm_mask" -> cache ? Long.toHexString(full()) : null;
          case "min_cbm_bits" -> cache ? "" + form.leastBits : null;
          case "num_closids" ->
              cache ? "" + 2 * form.classes : parts[1].equals("MB") ? "" + form.classes : null;
          case "last_cmd_status" -> status;
          case "mon_features" -> "llc_occupancy\nmbm_total_bytes";
          case "mbm_total_bytes" -> groups.containsKey(parts[0]) ? traffic : null;
          case "schemata" ->
              line("    MB", _ -> form.bandwidth)
                  + form.caches.stream()
                      .map(
                          name ->
                              line(
                                  "  " + name,
                                  id -> Long.toHexString(groups.get("").get(name + id))))
                      .collect(Collectors.joining())
                      .stripTrailing();
          default -> null;
        };
    if (text == null) {
      throw new NoSuchFileException(path);
    }
    return text + "\n";
  }

  @Override
  public synchronized void write(String path, String text) throws IOException {
    String group = path.contains("/") ? path.substring(0, path.indexOf('/')) : "";
    if (!groups.containsKey(group)) {
      throw new NoSuchFileException(path);
    }
    require(text.endsWith("\n"), "Missing newline");
    if (path.endsWith("/cpus_list")) {
      List<Integer> cpus = Stream.of(text.strip().split(",", -1)).map(Integer::valueOf).toList();
      require(cpus.stream().allMatch(cpu -> cpu < CPUS), "Can only assign online CPUs");
      owners.values().removeIf(group::equals);
      cpus.forEach(cpu -> owners.put(cpu, group));
    } else {
      require(path.endsWith("schemata"), "Not writable");
      Map<String, Long> written = new HashMap<>();
      for (String line : text.lines().toList()) {
        String[] resource = line.split(":", 2);
        require(form.caches.contains(resource[0]), "Unknown or unsupported resource name");
        for (String domain : resource[1].split(";", -1)) {
          String[] pair = domain.split("=", 2);
          long mask = Long.parseLong(pair[1], 16);
          long run = mask >>> Long.numberOfTrailingZeros(mask);
          require(form.ids.contains(Integer.valueOf(pair[0])), "Unknown domain");
          require((mask & ~full()) == 0, "Mask out of range");
          require(form.sparse || (run & (run + 1)) == 0, "The mask has non-consecutive 1-bits");
          require(Long.bitCount(mask) >= form.leastBits, "Need more bits in the mask");
          require(written.put(resource[0] + pair[0], mask) == null, "Duplicate domain");
        }
      }
      groups.get(group).putAll(written);
    }
    status = "ok";
  }

  @Override
  public synchronized void makeGroup(String name) throws IOException {
    require(!groups.containsKey(name), "File exists");
    require(groups.size() < form.classes, "Out of CLOSIDs");
    require(groups.size() < monitorIds, "Out of RMIDs");
    groups.put(name, fullMasks());
  }

  @Override
  public synchronized void removeGroup(String name) throws IOException {
    require(groups.remove(name) != null, "No such group");
    owners.values().removeIf(name::equals);
  }

  @Override
  public synchronized List<String> folders(String path) {
    return switch (path) {
      case "" ->
          Stream.concat(Stream.of("info", "mon_data", "mon_groups"), groups().stream()).toList();
      case "info" -> Stream.concat(Stream.of("L3_MON", "MB"), form.caches.stream()).toList();
      default -> form.ids.stream().map("mon_L3_%02d"::formatted).toList();
    };
  }

  private String line(String name, Function<Integer, String> value) {
    return name
        + ":"
        + form.ids.stream().map(id -> id + "=" + value.apply(id)).collect(Collectors.joining(";"))
        + "\n";
  }

  private long full() {
    return (1L << form.ways) - 1;
  }

  private Map<String, Long> fullMasks() {
    Map<String, Long> masks = new HashMap<>();
    form.caches.forEach(name -> form.ids.forEach(id -> masks.put(name + id, full())));
    return masks;
  }

  private void require(boolean holds, String reason) throws IOException {
    if (!holds) {
      status = reason;
      throw new FileSystemException("resctrl", null, "Invalid argument");
    }
  }
}
