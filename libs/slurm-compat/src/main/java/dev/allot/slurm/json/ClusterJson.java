package dev.allot.slurm.json;

import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeSystem;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.jobs.ReservationSpan;
import dev.allot.slurm.options.ThisCluster;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Nodes, partitions, reservations and licences in the shape of Slurm's JSON. */
public final class ClusterJson {
  private ClusterJson() {}

  /** The supplier gives the jobs that hold nodes, and is asked only if GPUs are in use. */
  public static JsonAnswer nodes(List<Node> nodes, Supplier<List<Job>> holding, Instant now) {
    Map<String, List<Job>> byNode = new HashMap<>();
    if (nodes.stream().anyMatch(node -> node.getAllocated().getGpus() > 0)) {
      holding
          .get()
          .forEach(
              job ->
                  JobFacts.nodeNames(job)
                      .forEach(
                          name -> byNode.computeIfAbsent(name, _ -> new ArrayList<>()).add(job)));
    }
    return JsonAnswer.of(
            "nodes", nodes, node -> node(node, byNode.getOrDefault(node.getName(), List.of())))
        .dated(now, "last_update");
  }

  public static JsonAnswer partitions(List<Partition> partitions, List<Node> nodes, Instant now) {
    return JsonAnswer.of("partitions", partitions, partition -> partition(partition, nodes))
        .dated(now, "last_update");
  }

  public static JsonAnswer reservations(
      List<Reservation> reservations, List<Node> nodes, ZonedDateTime now) {
    return JsonAnswer.of("reservations", reservations, one -> reservation(one, nodes, now))
        .dated(now.toInstant(), "last_update");
  }

  public static JsonAnswer licences(Map<String, Long> totals, List<Job> holding, Instant now) {
    return JsonAnswer.of(
            "licenses",
            List.copyOf(new TreeMap<>(totals).entrySet()),
            licence -> {
              long used =
                  holding.stream()
                      .mapToLong(
                          job -> job.getResources().getLicencesOrDefault(licence.getKey(), 0))
                      .sum();
              return new JsonRecord()
                  .set("LicenseName", licence.getKey())
                  .set("Total", licence.getValue())
                  .set("Used", used)
                  .set("Free", Math.max(0, licence.getValue() - used))
                  .set("Reserved", 0)
                  .set("Remote", false);
            })
        .dated(now, "last_update");
  }

  /** The versions before 45 also have "pinged" and "mode". */
  public static JsonAnswer ping(String host, boolean answers, Duration latency, String parser) {
    JsonRecord ping =
        new JsonRecord()
            .set("hostname", host)
            .set("responding", answers)
            .set("latency", latency.toNanos() / 1000)
            .set("primary", true);
    if (parser.compareTo("v0.0.45") < 0) {
      ping.set("pinged", answers ? "UP" : "DOWN").set("mode", "primary");
    }
    return new JsonAnswer(new JsonRecord().set("pings", List.of(ping)));
  }

  public static List<String> state(Node node) {
    return List.of(NodeFacts.flags(node).split("\\+", -1));
  }

  public static String gres(Node node) {
    return NodeFacts.gres(node).replace("(null)", "");
  }

  private static JsonRecord node(Node node, List<Job> holding) {
    Quantities all = node.getCapacity();
    Quantities held = node.getAllocated();
    NodeSystem system = node.getSystem();
    List<Integer> shape = NodeFacts.shape(node);
    return new JsonRecord()
        .set("name", node.getName())
        .set("hostname", node.getName())
        .set("address", node.getName())
        .set("state", state(node))
        .set("partitions", node.getPartitionsList())
        .set("reservation", node.getReservation())
        .set("reason", node.getReason())
        .set("reason_set_by_user", node.getDrain().getUser())
        .time("reason_changed_at", node.getDrain().getTime())
        .set("comment", node.getComment())
        .set("architecture", system.getArchitecture())
        .set("operating_system", system.getOperatingSystem())
        .set("version", system.getVersion())
        .time("boot_time", system.getBootTime())
        .time("slurmd_start_time", system.getAgentStartTime())
        .set("boards", 1)
        .set("sockets", shape.get(0))
        .set("cores", shape.get(1))
        .set("threads", shape.get(2))
        .set("cpus", all.getCpus())
        .set("effective_cpus", all.getCpus())
        .set("alloc_cpus", held.getCpus())
        .set("alloc_idle_cpus", Math.max(0, all.getCpus() - held.getCpus()))
        .set("cpu_load", Math.round(system.getCpuLoad() * 100))
        .set("real_memory", all.getMemoryMib())
        .set("alloc_memory", held.getMemoryMib())
        .number("free_mem", system.hasFreeMemoryMib(), system.getFreeMemoryMib())
        .set("temporary_disk", 0)
        .set("features", node.getFeaturesList())
        .set("active_features", node.getFeaturesList())
        .set("weight", Math.max(1, node.getWeight()))
        .set("gres", gres(node))
        .set("gres_used", gres(node).isEmpty() ? "" : NodeFacts.gresUsed(node, holding))
        .set("tres", NodeFacts.tres(all, ",billing=" + all.getCpus()))
        .set("tres_used", NodeFacts.tres(held, ""));
  }

  public static JsonRecord partition(Partition partition, List<Node> all) {
    List<Node> nodes = NodeFacts.inPartition(partition.getName(), all);
    Quantities capacity = NodeFacts.capacity(nodes);
    AccessList access = partition.getAccess();
    return new JsonRecord()
        .set("name", partition.getName())
        .set("cluster", ThisCluster.NAME)
        .set("flags", partition.getIsDefault() ? List.of("DEFAULT") : List.of())
        .set("partition.state", List.of(NodeFacts.availability(partition)))
        .set("nodes.configured", NodeFacts.hostList(nodes))
        .set("nodes.total", nodes.size())
        .set("cpus.total", capacity.getCpus())
        .set(
            "tres.configured",
            NodeFacts.tres(capacity, ",node=" + nodes.size() + ",billing=" + capacity.getCpus()))
        .set("accounts.allowed", String.join(",", access.getAccountsList()))
        .set("accounts.deny", String.join(",", access.getDeniedAccountsList()))
        .set("qos.allowed", String.join(",", partition.getAllowedQosList()))
        .number(
            "defaults.time",
            partition.hasDefaultTime(),
            JobJson.minutes(partition.getDefaultTime()))
        .number(
            "defaults.partition_memory_per_cpu",
            partition.getDefaultMemoryPerCpuMib() > 0,
            partition.getDefaultMemoryPerCpuMib())
        .limit("maximums.time", partition.hasMaxTime(), JobJson.minutes(partition.getMaxTime()))
        .limit("maximums.nodes", partition.getMaxNodes() > 0, partition.getMaxNodes())
        .set("minimums.nodes", 0)
        .set("priority.job_factor", partition.getRank().getPriority())
        .set("priority.tier", partition.getRank().getTier())
        .set("grace_time", partition.getRank().getGraceTime().getSeconds());
  }

  private static JsonRecord reservation(
      Reservation reservation, List<Node> all, ZonedDateTime now) {
    ReservationSpan span = ReservationSpan.of(reservation, now);
    List<Node> nodes = NodeFacts.named(reservation.getNodes(), all);
    int cpus = NodeFacts.capacity(nodes).getCpus();
    return new JsonRecord()
        .set("name", reservation.getName())
        .time("start_time", span.start())
        .time("end_time", span.end())
        .set("flags", span.flags())
        .set("node_list", NodeFacts.hostList(nodes))
        .set("node_count", nodes.size())
        .set("core_count", cpus)
        .set("tres", "cpu=" + cpus)
        .set("users", String.join(",", reservation.getAccess().getUsersList()))
        .set("accounts", String.join(",", reservation.getAccess().getAccountsList()));
  }
}
