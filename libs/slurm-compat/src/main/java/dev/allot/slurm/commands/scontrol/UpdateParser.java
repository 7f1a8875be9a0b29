package dev.allot.slurm.commands.scontrol;

import static dev.allot.slurm.options.GivenOption.items;

import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Preemption;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.PartitionSharing;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Turns the words of "scontrol update" and "scontrol create" into nodes and partitions. */
public final class UpdateParser {
  private UpdateParser() {}

  public static Node node(Assignments words) {
    Node.Builder node = Node.newBuilder();
    Consumer<String> features = text -> node.clearFeatures().addAllFeatures(items(text));
    words
        .set("Av|ailableFeatures", "features", features)
        .set("F|eatures", "features", features)
        .set("W|eight", "weight", text -> node.setWeight(Counts.parse(text, 0)))
        .ignore("all of AvailableFeatures are always active", "Ac|tiveFeatures")
        .set("Co|mment", "comment", node::setComment)
        .set(
            "Gr|es",
            "generic_resources",
            text ->
                GenericResources.parse(text)
                    .forEach(
                        (key, amount) -> {
                          if (GenericResources.isGpu(key)) {
                            words
                                .warnings()
                                .add(
                                    "the GPUs in Gres have no effect: the node's agent reports them");
                          } else if (amount > 0) {
                            node.putGenericResources(key, amount);
                          }
                        }))
        .ignore("tasks are not bound to hardware", "CpuB|ind")
        .ignore("each agent says where it is", "NodeA|ddr", "NodeH|ostname");
    return node.build();
  }

  public static Partition partition(String name, Assignments words) {
    Partition.Builder partition = Partition.newBuilder().setName(name);
    words
        .set("Nodes", "nodes", partition::setNodes)
        .set("Default", "is_default", text -> partition.setIsDefault(choice(text, "YES", "NO")))
        .set("St|ate", "paused closed", text -> state(partition, text))
        .set("MinN|odes", "min_nodes", text -> partition.setMinNodes(Counts.parse(text, 0)))
        .set(
            "MaxCPUsPerNode",
            "max_cpus_per_node",
            text -> partition.setMaxCpusPerNode(isUnlimited(text) ? 0 : Counts.parse(text, 1)))
        .set(
            "DefMemPerNode",
            "default_memory_per_node_mib default_memory_per_cpu_mib",
            text -> partition.setDefaultMemoryPerNodeMib(memory(text)))
        .set(
            "MaxMemPerNode",
            "max_memory_per_node_mib",
            text -> partition.setMaxMemoryPerNodeMib(memory(text)))
        .set(
            "MaxMemPerCPU",
            "max_memory_per_cpu_mib",
            text -> partition.setMaxMemoryPerCpuMib(memory(text)))
        .set(
            "JobD|efaults",
            "default_cpus_per_gpu default_memory_per_gpu_mib",
            text -> items(text).forEach(item -> jobDefault(partition, item)))
        .set(
            "OverS|ubscribe",
            "placement jobs_per_cpu",
            text -> PartitionSharing.set(partition, text))
        .set("Q|OS", "qos", partition::setQos)
        .set("DenyQ|os", "denied_qos", text -> partition.addAllDeniedQos(items(text)))
        .set(
            "ReqR|esv",
            "requires_reservation",
            text -> partition.setRequiresReservation(choice(text, "YES", "NO")))
        .set(
            "AllowG|roups",
            "access.groups",
            text -> partition.getAccessBuilder().addAllGroups(unlessAll(text)))
        .set("MaxT|ime", "max_time", text -> limit(text).ifPresent(partition::setMaxTime))
        .set(
            "DefaultT|ime",
            "default_time",
            text -> limit(text).ifPresent(partition::setDefaultTime))
        .set(
            "MaxN|odes",
            "max_nodes",
            text -> partition.setMaxNodes(isUnlimited(text) ? 0 : Counts.parse(text, 1)))
        .set(
            "DefMemPerCPU",
            "default_memory_per_cpu_mib default_memory_per_node_mib",
            text -> partition.setDefaultMemoryPerCpuMib(memory(text)))
        .set(
            "PriorityT|ier",
            "rank.tier",
            text -> partition.getRankBuilder().setTier(Counts.parse(text, 0)))
        .set(
            "PriorityJ|obFactor",
            "rank.priority",
            text -> partition.getRankBuilder().setPriority(Counts.parse(text, 0)))
        .set(
            "AllowA|ccounts",
            "access.accounts",
            text -> partition.getAccessBuilder().addAllAccounts(unlessAll(text)))
        .set(
            "DenyA|ccounts",
            "access.denied_accounts",
            text -> partition.getAccessBuilder().addAllDeniedAccounts(items(text)))
        .set("AllowQ|os", "allowed_qos", text -> partition.addAllAllowedQos(unlessAll(text)))
        .set(
            "Priority",
            "rank.tier rank.priority",
            text ->
                partition
                    .getRankBuilder()
                    .setTier(Counts.parse(text, 0))
                    .setPriority(Counts.parse(text, 0)))
        .set(
            "Gr|aceTime",
            "rank.grace_time",
            text ->
                partition
                    .getRankBuilder()
                    .setGraceTime(TimeSpans.message(Duration.ofSeconds(Counts.parse(text, 0)))))
        .set(
            "Pre|emptMode",
            "rank.preemption",
            text -> partition.getRankBuilder().setPreemption(preemption(text)))
        .ignore("tasks are not bound to hardware", "CpuB|ind");
    return partition.build();
  }

  private static void state(Partition.Builder partition, String text) {
    if (!text.matches("(?i)up|down|drain|inactive")) {
      throw new SyntaxException(
          "Invalid input: " + Printable.line(text) + "; use UP, DOWN, DRAIN or INACTIVE");
    }
    partition
        .setPaused(text.matches("(?i)down|inactive"))
        .setClosed(text.matches("(?i)drain|inactive"));
  }

  private static void jobDefault(Partition.Builder partition, String item) {
    String value = item.substring(item.indexOf('=') + 1);
    if (item.matches("(?i)DefCpuPerGPU=.*")) {
      partition.setDefaultCpusPerGpu(Counts.parse(value, 0));
    } else if (item.matches("(?i)DefMemPerGPU=.*")) {
      partition.setDefaultMemoryPerGpuMib(memory(value));
    } else {
      throw new SyntaxException(
          "Invalid input: " + Printable.line(item) + "; use DefCpuPerGPU or DefMemPerGPU");
    }
  }

  private static long memory(String text) {
    return isUnlimited(text) ? 0 : Memory.parseMib(text);
  }

  private static boolean isUnlimited(String text) {
    return text.matches("(?i)unlimited|infinite");
  }

  private static Preemption preemption(String text) {
    return switch (text.toUpperCase(Locale.ROOT)) {
      case "OFF" -> Preemption.PREEMPTION_UNSPECIFIED;
      case "CANCEL" -> Preemption.PREEMPTION_CANCEL;
      case "REQUEUE" -> Preemption.PREEMPTION_REQUEUE;
      case "SUSPEND" -> Preemption.PREEMPTION_SUSPEND;
      default ->
          throw new SyntaxException(
              "Invalid input: PreemptMode="
                  + Printable.line(text)
                  + "; use OFF, CANCEL, REQUEUE or SUSPEND");
    };
  }

  static Optional<com.google.protobuf.Duration> limit(String text) {
    return Optional.of(TimeSpans.parseLimit(text))
        .filter(Duration::isPositive)
        .map(TimeSpans::message);
  }

  static boolean choice(String text, String yes, String no) {
    if (!text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
      throw new SyntaxException(
          "Invalid input: " + Printable.line(text) + "; use " + yes + " or " + no);
    }
    return text.equalsIgnoreCase(yes);
  }

  private static List<String> unlessAll(String text) {
    return text.equalsIgnoreCase("ALL") ? List.of() : items(text);
  }
}
