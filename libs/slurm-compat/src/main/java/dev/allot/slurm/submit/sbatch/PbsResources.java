package dev.allot.slurm.submit.sbatch;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the resource list of a #PBS or #MSUB line, as Torque, Moab or PBS Pro write it. */
final class PbsResources {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15})([kmgt]?)b?");

  private final ForeignDirectives target;

  /** On each node, for all its tasks together. Zero if not asked for. */
  private int cpus;

  private int tasks = 1;

  PbsResources(ForeignDirectives target) {
    this.target = target;
  }

  void read(String list) {
    for (String item : list.split(",", -1)) {
      String value = item.substring(item.indexOf('=') + 1);
      switch (key(item)) {
        case "" -> {}
        case "nodes" -> nodes(item, value);
        case "select" -> select(item, value);
        case "walltime" -> target.set("time", time(item, value));
        case "procs", "mppwidth" -> target.set("ntasks", value);
        case "ncpus" -> cpus = number(item, value);
        case "mppdepth" -> target.set("cpus-per-task", value);
        case "mpiprocs", "ppn", "mppnppn" -> {
          tasks = number(item, value);
          target.set("ntasks-per-node", value);
        }
        case "mem" -> target.set("mem", size(item, value));
        case "pmem" -> target.set("mem-per-cpu", size(item, value));
        case "gpus", "ngpus", "naccelerators" -> target.set("gpus-per-node", value);
        case "feature" -> target.set("constraint", value.replace(':', '&'));
        case "qos" -> target.set("qos", value);
        case "advres" -> target.set("reservation", value);
        case "place", "naccesspolicy" -> {
          if (value.contains("excl") || value.equalsIgnoreCase("singlejob")) {
            target.set("exclusive", "");
          } else if (!value.equals("scatter")) {
            target.ignore(item);
          }
        }
        default -> target.ignore(item);
      }
    }
  }

  /** As in "2:ppn=8:gpus=1:ib", or "n1:ppn=8+n2:ppn=8". */
  private void nodes(String item, String value) {
    List<String> hosts = new ArrayList<>();
    long count = 0;
    List<String> each = List.of();
    for (String group : value.split("\\+", -1)) {
      List<String> parts = List.of(group.split(":", -1));
      if (count > 0 && !each.equals(parts.subList(1, parts.size()))) {
        throw target.invalid(item, "ask for the same on every node");
      }
      each = parts.subList(1, parts.size());
      if (parts.getFirst().matches("\\d{1,9}")) {
        count += Long.parseLong(parts.getFirst());
      } else {
        hosts.add(parts.getFirst());
        count++;
      }
    }
    target.set("nodes", Long.toString(count));
    if (!hosts.isEmpty()) {
      target.set("nodelist", String.join(",", hosts));
    }
    List<String> features = new ArrayList<>();
    for (String part : each) {
      if (part.contains("=")) {
        read(part);
      } else if (List.of("default", "shared", "exclusive_process").contains(part)) {
        target.ignore(part);
      } else {
        features.add(part);
      }
    }
    if (!features.isEmpty()) {
      target.set("constraint", String.join("&", features));
    }
  }

  /** As in "2:ncpus=8:mpiprocs=4:mem=16gb". Each chunk becomes a node. */
  private void select(String item, String value) {
    if (value.contains("+")) {
      throw target.invalid(item, "ask for one kind of chunk");
    }
    read("ncpus=1,mpiprocs=1");
    target.set("nodes", "1");
    for (String part : value.split(":", -1)) {
      String amount = part.substring(part.indexOf('=') + 1);
      switch (part.contains("=") ? key(part) : "") {
        case "" -> target.set("nodes", part);

        case "host" -> target.set("nodelist", amount);
        case "ncpus", "mpiprocs", "mem", "ngpus" -> read(part);
        default -> target.ignore(part);
      }
    }
  }

  /** Shares a node's CPUs among its tasks, which any line may have counted. */
  void finish() {
    if (cpus > 0) {
      target.set("cpus-per-task", Integer.toString(Math.max(1, cpus / tasks)));
    }
    if (cpus > tasks && cpus % tasks != 0) {
      target.set("mincpus", Integer.toString(cpus));
    }
  }

  private int number(String item, String value) {
    if (!value.matches("0*[1-9]\\d{0,8}")) {
      throw target.invalid(item, "give a whole number from 1");
    }
    return Integer.parseInt(value);
  }

  private String time(String item, String value) {
    if (!value.matches("\\d{1,9}(:\\d{1,9}){0,3}")) {
      throw target.invalid(item, "write it like walltime=12:00:00");
    }
    if (!value.contains(":")) {
      target.warn(SyntaxException.quote(item) + " is read as seconds; write HH:MM:SS to be sure");
      return "0:" + value;
    }
    return value.split(":", -1).length == 4 ? value.replaceFirst(":", "-") : value;
  }

  private String size(String item, String value) {
    Matcher size = SIZE.matcher(value);
    if (!size.matches()) {
      throw target.invalid(item, "write it like 500mb or 4gb");
    }
    if (size.group(2).isEmpty()) {
      target.warn(SyntaxException.quote(item) + " is read as bytes; add mb or gb to be sure");
      return Math.ceilDiv(Long.parseLong(size.group(1)), 1024) + "K";
    }
    return size.group(1) + size.group(2);
  }

  private static String key(String item) {
    return item.replaceFirst("=.*", "").toLowerCase(Locale.ROOT);
  }
}
