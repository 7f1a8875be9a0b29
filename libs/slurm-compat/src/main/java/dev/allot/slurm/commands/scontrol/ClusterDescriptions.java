package dev.allot.slurm.commands.scontrol;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Formats nodes, partitions, reservations and licences as "scontrol show" does. */
public final class ClusterDescriptions {
  private ClusterDescriptions() {}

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
                + DateTimes.format(node.getDrain().getTime(), zone)
                + "]"
            : "";
    return new KeyValueRecord()
        .line("NodeName=%s CoresPerSocket=%s ", node.getName(), shape.get(1))
        .line(
            "CPUAlloc=%s CPUEfctv=%s CPUTot=%s CPULoad=N/A",
            held.getCpus(), all.getCpus(), all.getCpus())
        .line("AvailableFeatures=%s", NodeFacts.features(node))
        .line("ActiveFeatures=%s", NodeFacts.features(node))
        .line("Gres=%s", NodeFacts.gres(node))
        .line("NodeAddr=%s NodeHostName=%s", node.getName(), node.getName())
        .line(
            "RealMemory=%s AllocMem=%s FreeMem=N/A Sockets=%s Boards=1",
            all.getMemoryMib(), held.getMemoryMib(), shape.get(0))
        .line(
            "State=%s ThreadsPerCore=%s TmpDisk=0 Weight=%s Owner=N/A MCS_label=N/A",
            NodeFacts.flags(node), shape.get(2), Math.max(1, node.getWeight()))
        .line("Partitions=%s ", String.join(",", node.getPartitionsList()))
        .line(
            "CfgTRES=%s",
            resources(
                all.getCpus(), all.getMemoryMib(), ",billing=" + all.getCpus(), all.getGpus()))
        .line("AllocTRES=%s", resources(held.getCpus(), held.getMemoryMib(), "", held.getGpus()))
        .line("CapWatts=n/a")
        .line("CurrentWatts=0 AveWatts=0")
        .line("ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s")
        .lineIf(!node.getReason().isEmpty(), "Reason=%s", node.getReason() + drain);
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
        .line("PartitionName=%s", partition.getName())
        .line(
            "AllowGroups=ALL %s=%s AllowQos=%s",
            access.getDeniedAccountsCount() > 0 ? "DenyAccounts" : "AllowAccounts",
            list(
                access.getDeniedAccountsCount() > 0
                    ? access.getDeniedAccountsList()
                    : access.getAccountsList()),
            list(partition.getAllowedQosList()))
        .lineIf(access.getUsersCount() > 0, "AllowUsers=%s", list(access.getUsersList()))
        .line("AllocNodes=ALL Default=%s QoS=N/A", partition.getIsDefault() ? "YES" : "NO")
        .line(
            "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=NO GraceTime=%s Hidden=NO",
            partition.hasDefaultTime()
                ? TimeSpans.full(partition.getDefaultTime().getSeconds())
                : "NONE",
            partition.getRank().getGraceTime().getSeconds())
        .line(
            "MaxNodes=%s MaxTime=%s MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED",
            partition.getMaxNodes() == 0 ? "UNLIMITED" : partition.getMaxNodes(),
            partition.hasMaxTime()
                ? TimeSpans.full(partition.getMaxTime().getSeconds())
                : "UNLIMITED")
        .line(
            "Nodes=%s",
            KeyValueRecord.orNull(HostList.compress(nodes.stream().map(Node::getName).toList())))
        .line(
            "PriorityJobFactor=%s PriorityTier=%s RootOnly=NO ReqResv=NO OverSubscribe=NO",
            partition.getRank().getPriority(), partition.getRank().getTier())
        .line("OverTimeLimit=NONE PreemptMode=%s", preemption(partition))
        .line(
            "State=%s TotalCPUs=%s TotalNodes=%s SelectTypeParameters=NONE",
            partition.getPaused() ? "DOWN" : "UP", cpus, nodes.size())
        .line("JobDefaults=(null)")
        .line(
            "%s=%s MaxMemPerNode=UNLIMITED",
            memory == 0 ? "DefMemPerNode" : "DefMemPerCPU", memory == 0 ? "UNLIMITED" : memory)
        .line(
            "TRES=%s",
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
            "ReservationName=%s StartTime=%s EndTime=%s Duration=%s",
            reservation.getName(), span.start, span.end, span.duration)
        .line("Nodes=%s Flags=%s", reservation.getNodes(), String.join(",", flags))
        .line(
            "Users=%s Accounts=%s State=%s",
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getUsersList())),
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getAccountsList())),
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
          DateTimes.format(start, now.getZone()),
          DateTimes.format(
              start.toBuilder().setSeconds(start.getSeconds() + seconds).build(), now.getZone()),
          TimeSpans.full(seconds),
          reservation.hasNextStartTime() && start.getSeconds() <= now.toEpochSecond()
              ? "ACTIVE"
              : "INACTIVE");
    }
  }

  /** {@code jobs} are the running and suspended jobs. */
  public static KeyValueRecord ofLicence(String name, long total, List<Job> jobs) {
    long used =
        jobs.stream().mapToLong(job -> job.getResources().getLicencesOrDefault(name, 0)).sum();
    return new KeyValueRecord()
        .line("LicenseName=%s", name)
        .line(
            " Total=%s Used=%s Free=%s Reserved=0 Remote=no",
            total, used, Math.max(0, total - used));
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
