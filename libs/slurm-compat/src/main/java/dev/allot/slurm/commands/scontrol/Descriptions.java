package dev.allot.slurm.commands.scontrol;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Nodes, partitions, reservations and licences as scontrol shows them. */
public final class Descriptions {
  private Descriptions() {}

  /** Allot does not measure load, free memory or power, which read N/A as on a node that cannot. */
  public static KeyValueRecord of(Node node, ZoneId zone) {
    Quantities all = node.getCapacity();
    Quantities held = node.getAllocated();
    List<Integer> shape = NodeFacts.shape(node);
    String drain =
        node.hasDrain()
            ? " ["
                + node.getDrain().getUser()
                + "@"
                + Moments.format(node.getDrain().getTime(), zone)
                + "]"
            : "";
    return new KeyValueRecord()
        .line("NodeName", node.getName(), "CoresPerSocket", shape.get(1) + " ")
        .line(
            "CPUAlloc",
            held.getCpus(),
            "CPUEfctv",
            all.getCpus(),
            "CPUTot",
            all.getCpus(),
            "CPULoad",
            "N/A")
        .line("AvailableFeatures", NodeFacts.features(node))
        .line("ActiveFeatures", NodeFacts.features(node))
        .line("Gres", NodeFacts.gres(node))
        .line("NodeAddr", node.getName(), "NodeHostName", node.getName())
        .line(
            "RealMemory",
            all.getMemoryMib(),
            "AllocMem",
            held.getMemoryMib(),
            "FreeMem",
            "N/A",
            "Sockets",
            shape.get(0),
            "Boards",
            1)
        .line(
            "State",
            NodeFacts.flags(node),
            "ThreadsPerCore",
            shape.get(2),
            "TmpDisk",
            0,
            "Weight",
            Math.max(1, node.getWeight()),
            "Owner",
            "N/A",
            "MCS_label",
            "N/A")
        .line("Partitions", String.join(",", node.getPartitionsList()) + " ")
        .line(
            "CfgTRES",
            resources(
                all.getCpus(), all.getMemoryMib(), ",billing=" + all.getCpus(), all.getGpus()))
        .line("AllocTRES", resources(held.getCpus(), held.getMemoryMib(), "", held.getGpus()))
        .line("CapWatts", "n/a")
        .line("CurrentWatts", 0, "AveWatts", 0)
        .line("ExtSensorsJoules", "n/s", "ExtSensorsWatts", 0, "ExtSensorsTemp", "n/s")
        .lineIf(!node.getReason().isEmpty(), "Reason", node.getReason() + drain);
  }

  public static KeyValueRecord of(Partition partition, List<Node> all) {
    List<Node> nodes =
        all.stream()
            .filter(node -> node.getPartitionsList().contains(partition.getName()))
            .sorted(Comparator.comparing(Node::getName, HostList.ORDER))
            .toList();
    long cpus = sum(nodes, Quantities::getCpus);
    AccessList access = partition.getAccess();
    long memory = partition.getDefaultMemoryPerCpuMib();
    return new KeyValueRecord()
        .line("PartitionName", partition.getName())
        .line(
            "AllowGroups",
            "ALL",
            access.getDeniedAccountsCount() > 0 ? "DenyAccounts" : "AllowAccounts",
            list(
                access.getDeniedAccountsCount() > 0
                    ? access.getDeniedAccountsList()
                    : access.getAccountsList()),
            "AllowQos",
            list(partition.getAllowedQosList()))
        .lineIf(access.getUsersCount() > 0, "AllowUsers", list(access.getUsersList()))
        .line("AllocNodes", "ALL", "Default", partition.getIsDefault() ? "YES" : "NO", "QoS", "N/A")
        .line(
            "DefaultTime",
            partition.hasDefaultTime()
                ? Times.full(partition.getDefaultTime().getSeconds())
                : "NONE",
            "DisableRootJobs",
            "NO",
            "ExclusiveUser",
            "NO",
            "GraceTime",
            partition.getRank().getGraceTime().getSeconds(),
            "Hidden",
            "NO")
        .line(
            "MaxNodes",
            partition.getMaxNodes() == 0 ? "UNLIMITED" : partition.getMaxNodes(),
            "MaxTime",
            partition.hasMaxTime() ? Times.full(partition.getMaxTime().getSeconds()) : "UNLIMITED",
            "MinNodes",
            0,
            "LLN",
            "NO",
            "MaxCPUsPerNode",
            "UNLIMITED")
        .line(
            "Nodes",
            KeyValueRecord.orNull(HostList.compress(nodes.stream().map(Node::getName).toList())))
        .line(
            "PriorityJobFactor",
            partition.getRank().getPriority(),
            "PriorityTier",
            partition.getRank().getTier(),
            "RootOnly",
            "NO",
            "ReqResv",
            "NO",
            "OverSubscribe",
            "NO")
        .line("OverTimeLimit", "NONE", "PreemptMode", preemption(partition))
        .line(
            "State",
            partition.getPaused() ? "DOWN" : "UP",
            "TotalCPUs",
            cpus,
            "TotalNodes",
            nodes.size(),
            "SelectTypeParameters",
            "NONE")
        .line("JobDefaults", "(null)")
        .line(
            memory == 0 ? "DefMemPerNode" : "DefMemPerCPU",
            memory == 0 ? "UNLIMITED" : memory,
            "MaxMemPerNode",
            "UNLIMITED")
        .line(
            "TRES",
            resources(
                cpus,
                sum(nodes, Quantities::getMemoryMib),
                ",node=" + nodes.size() + ",billing=" + cpus,
                sum(nodes, Quantities::getGpus)));
  }

  public static KeyValueRecord of(Reservation reservation, ZonedDateTime now) {
    Span span = Span.of(reservation, now);
    List<String> flags =
        new ArrayList<>(reservation.getMaintenance() ? List.of("MAINT") : List.of());
    if (reservation.getRepeatValue() > 0) {
      flags.add(reservation.getRepeat().name().replace("REPEAT_", "").replaceFirst("S$", ""));
    }
    return new KeyValueRecord()
        .line(
            "ReservationName",
            reservation.getName(),
            "StartTime",
            span.start,
            "EndTime",
            span.end,
            "Duration",
            span.duration)
        .line("Nodes", reservation.getNodes(), "Flags", String.join(",", flags))
        .line(
            "Users",
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getUsersList())),
            "Accounts",
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getAccountsList())),
            "State",
            span.state);
  }

  /** A reservation's occurrence that is under way or next. */
  public record Span(String start, String end, String duration, String state) {
    public static Span of(Reservation reservation, ZonedDateTime now) {
      Timestamp start =
          reservation.hasNextStartTime()
              ? reservation.getNextStartTime()
              : reservation.getStartTime();
      long seconds = reservation.getDuration().getSeconds();
      return new Span(
          Moments.format(start, now.getZone()),
          Moments.format(
              start.toBuilder().setSeconds(start.getSeconds() + seconds).build(), now.getZone()),
          Times.full(seconds),
          reservation.hasNextStartTime() && start.getSeconds() <= now.toEpochSecond()
              ? "ACTIVE"
              : "INACTIVE");
    }
  }

  /** The jobs are those that hold nodes. */
  public static KeyValueRecord ofLicence(String name, long total, List<Job> jobs) {
    long used =
        jobs.stream().mapToLong(job -> job.getResources().getLicencesOrDefault(name, 0)).sum();
    return new KeyValueRecord()
        .line("LicenseName", name)
        .line(
            " Total",
            total,
            "Used",
            used,
            "Free",
            Math.max(0, total - used),
            "Reserved",
            0,
            "Remote",
            "no");
  }

  public static String preemption(Partition partition) {
    return partition.getRank().getPreemptionValue() == 0
        ? "OFF"
        : partition.getRank().getPreemption().name().replace("PREEMPTION_", "");
  }

  private static long sum(List<Node> nodes, ToLongFunction<Quantities> part) {
    return nodes.stream().map(Node::getCapacity).mapToLong(part).sum();
  }

  private static String resources(long cpus, long memoryMib, String more, long gpus) {
    return cpus == 0
        ? ""
        : "cpu="
            + cpus
            + (memoryMib == 0 ? "" : ",mem=" + Memory.format(memoryMib))
            + more
            + (gpus == 0 ? "" : ",gres/gpu=" + gpus);
  }

  private static String list(List<String> names) {
    return names.isEmpty() ? "ALL" : String.join(",", names);
  }
}
