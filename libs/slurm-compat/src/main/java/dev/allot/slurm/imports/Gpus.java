package dev.allot.slurm.imports;

import dev.allot.slurm.site.Report;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's GPUs: as many as its Gres= says, of the types that it or else gres.conf names. */
final class Gpus {
  private static final int MAX_GPUS = 1024;
  private static final Pattern GPU =
      Pattern.compile("(?i)gpu(?::(?!\\d+$|no_consume)([^:]+))?(?::no_consume)?(?::(\\d{1,9}))?");

  private final Report report;

  /** What gres.conf lists for each node, and under "" for every node. */
  private final Map<String, List<String>> listed = new HashMap<>();

  private final Map<String, String> places = new HashMap<>();

  Gpus(List<List<Pair>> gresConf, Hosts hosts, Report report) {
    this.report = report;
    gresConf.forEach(line -> list(line, hosts));
  }

  private void list(List<Pair> line, Hosts hosts) {
    Pairs pairs = new Pairs().put(line, report);
    Optional<Pair> name = pairs.take("name");
    List<String> nodes = pairs.take("nodename").map(hosts::expand).orElse(List.of(""));
    if (name.isPresent() && !name.get().is("gpu")) {
      notGpu(name.get().shown());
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

  List<String> declared(Pair gres) {
    List<String> types = new ArrayList<>();
    for (String item : new Pair("", gres.value().replaceAll("\\([^()]*+\\)", ""), "").items()) {
      Matcher match = GPU.matcher(item);
      if (!match.matches()) {
        if (item.matches("(?i)gpu:.*")) {
          throw gres.wrong("write GPUs like gpu:4 or gpu:a100:4");
        }
        notGpu(new Pair(gres.name(), item, gres.place()).shown());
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

  private String type(String type, Pair where) {
    return report.allows(where.place(), "GPU type", type) ? type : "";
  }

  private void notGpu(String place) {
    report.differs(
        place, "GPUs are the only generic resource; use a node feature or a licence instead");
  }
}
