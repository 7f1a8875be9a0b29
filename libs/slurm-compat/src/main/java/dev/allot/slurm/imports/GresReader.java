package dev.allot.slurm.imports;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.values.GenericResources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out each node's GPUs and other generic resources from its Gres= in slurm.conf, and from
 * gres.conf.
 */
final class GresReader {
  private static final int MAX_GPUS = 1024;
  private static final Pattern GPU =
      Pattern.compile("(?i)gpu(?::(?!\\d+$|no_consume)([^:]+))?(?::no_consume)?(?::(\\d{1,9}))?");

  private final ImportReport report;

  /** What gres.conf lists for each node, and under "" for every node. */
  private final Map<String, List<String>> listed = new HashMap<>();

  private final Map<String, String> places = new HashMap<>();

  GresReader(List<List<ConfEntry>> gresConf, HostListExpander hosts, ImportReport report) {
    this.report = report;
    gresConf.forEach(line -> list(line, hosts));
  }

  private void list(List<ConfEntry> line, HostListExpander hosts) {
    ConfEntries pairs = new ConfEntries().put(line, report);
    Optional<ConfEntry> name = pairs.take("name");
    List<String> nodes = pairs.take("nodename").map(hosts::expand).orElse(List.of(""));
    if (name.isPresent() && !name.get().is("gpu")) {
      // Their counts are in slurm.conf too.
      if (pairs.take("file").isPresent()) {
        report.differs(
            name.get().shown(),
            "only GPUs are handed out as devices; this resource is only counted");
      }
      return;
    }
    if (name.isPresent()) {
      int files = pairs.take("file").map(file -> hosts.expand(file).size()).orElse(1);
      int count = pairs.take("count").map(given -> given.number(MAX_GPUS)).orElse(files);
      String type = pairs.take("type").map(given -> type(given.value(), given)).orElse("");
      for (String node : nodes) {
        List<String> types = listed.computeIfAbsent(node, _ -> new ArrayList<>());
        types.addAll(hosts.counted(Collections.nCopies(count, type), name.get()));
        places.put(node, name.get().place());
      }
    }
    pairs.reportRest(report);
  }

  List<String> declared(ConfEntry gres) {
    List<String> types = new ArrayList<>();
    for (String item : items(gres)) {
      Matcher match = GPU.matcher(item);
      if (!match.matches()) {
        if (item.matches("(?i)gpu:.*")) {
          throw gres.wrong("write GPUs like gpu:4 or gpu:a100:4");
        }

        continue;
      }
      int count = match.group(2) == null ? 1 : Integer.parseInt(match.group(2));
      if (types.size() + count > MAX_GPUS) {
        throw gres.wrong("a node has at most 1,024 GPUs");
      }
      types.addAll(
          Collections.nCopies(count, match.group(1) == null ? "" : type(match.group(1), gres)));
    }
    return List.copyOf(types);
  }

  List<String> of(String node, List<String> declared) {
    String key = listed.containsKey(node) ? node : "";
    List<String> found = listed.get(key);
    if (found == null || (declared.isEmpty() && key.isEmpty())) {
      return declared;
    }
    if (found.size() != declared.size()) {
      report.differs(
          String.valueOf(places.get(key)),
          "this lists "
              + found.size()
              + " GPUs where slurm.conf's Gres= has "
              + declared.size()
              + ", which counts; check the agents' --gpus");
      return declared;
    }
    // gres.conf is in the order of the devices.
    boolean agrees =
        declared.stream().allMatch(String::isEmpty)
            || found.stream().sorted().toList().equals(declared.stream().sorted().toList());
    return agrees ? List.copyOf(found) : declared;
  }

  private String type(String type, ConfEntry where) {
    return report.allows(where.place(), "GPU type", type) ? type : "";
  }

  /** All that is not a GPU. */
  Map<String, Long> generic(ConfEntry gres) {
    Map<String, Long> amounts = new TreeMap<>();
    for (String item : items(gres)) {
      String place = new ConfEntry(gres.name(), item, gres.place()).shown();
      if (item.matches("(?i)gpu(:.*)?")) {
        continue;
      }
      if (item.toLowerCase(Locale.ROOT).contains(":no_consume")) {
        report.differs(
            place,
            "every generic resource is used up by the jobs that have it; use a node feature instead");
        continue;
      }
      try {
        GenericResources.checked(GenericResources.parse(item))
            .forEach((key, amount) -> amounts.merge(key, amount, Long::sum));
      } catch (SyntaxException e) {
        report.differs(place, String.valueOf(e.getMessage()));
      }
    }
    return amounts;
  }

  private static List<String> items(ConfEntry gres) {
    return new ConfEntry("", gres.value().replaceAll("\\([^()]*+\\)", ""), "").items();
  }
}
