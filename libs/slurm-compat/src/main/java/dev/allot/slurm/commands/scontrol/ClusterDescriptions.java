package dev.allot.slurm.commands.scontrol;

import com.google.common.collect.Maps;
import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Block;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeSystem;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Switch;
import dev.allot.api.v1.Topology;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.jobs.ReservationSpan;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.PartitionSharing;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats nodes, partitions, reservations and licences as "scontrol show" does. */
public final class ClusterDescriptions {
  private ClusterDescriptions() {}

  /** Allot does not measure power, which reads as on a node that cannot. */
  public static KeyValueRecord of(Node node, TimeFormat times, Optional<String> gresUsed) {
    NodeSystem system = node.getSystem();
    boolean known = node.hasSystem();
    Quantities all = node.getCapacity();
    Quantities held = node.getAllocated();
    List<Integer> shape = NodeFacts.shape(node);
    String drain =
        node.hasDrain()
            ? " [" + node.getDrain().getUser() + "@" + times.format(node.getDrain().getTime()) + "]"
            : "";
    return new KeyValueRecord()
        .line(
            "NodeName=%s%s CoresPerSocket=%s ",
            node.getName(), known ? " Arch=" + system.getArchitecture() : "", shape.get(1))
        .line(
            "CPUAlloc=%s CPUEfctv=%s CPUTot=%s CPULoad=%s",
            held.getCpus(), all.getCpus(), all.getCpus(), NodeFacts.load(node))
        .line("AvailableFeatures=%s", NodeFacts.features(node))
        .line("ActiveFeatures=%s", NodeFacts.features(node))
        .line("Gres=%s", NodeFacts.gres(node))
        .lineIf(gresUsed.isPresent(), "GresUsed=%s", gresUsed.orElse(""))
        .line(
            "NodeAddr=%s NodeHostName=%s%s",
            node.getName(), node.getName(), known ? " Version=" + system.getVersion() : "")
        .lineIf(known, "OS=%s ", system.getOperatingSystem())
        .line(
            "RealMemory=%s AllocMem=%s FreeMem=%s Sockets=%s Boards=1",
            all.getMemoryMib(), held.getMemoryMib(), NodeFacts.freeMemory(node), shape.get(0))
        .line(
            "State=%s ThreadsPerCore=%s TmpDisk=0 Weight=%s Owner=N/A MCS_label=N/A",
            NodeFacts.flags(node), shape.get(2), Math.max(1, node.getWeight()))
        .line("Partitions=%s ", String.join(",", node.getPartitionsList()))
        .line(
            "BootTime=%s SlurmdStartTime=%s",
            system.hasBootTime() ? times.format(system.getBootTime()) : "None",
            known ? times.format(system.getAgentStartTime()) : "None")
        .line("CfgTRES=%s", NodeFacts.tres(all, ",billing=" + all.getCpus()))
        .line("AllocTRES=%s", NodeFacts.tres(held, ""))
        .line("CapWatts=n/a")
        .line("CurrentWatts=0 AveWatts=0")
        .line("ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s")
        .lineIf(!node.getReason().isEmpty(), "Reason=%s", node.getReason() + drain)
        .lineIf(!node.getComment().isEmpty(), "Comment=%s", node.getComment())
        .lineIf(!node.getReservation().isEmpty(), "ReservationName=%s", node.getReservation());
  }

  public static KeyValueRecord of(Partition partition, List<Node> all) {
    List<Node> nodes = NodeFacts.inPartition(partition.getName(), all);
    Quantities capacity = NodeFacts.capacity(nodes);
    long cpus = capacity.getCpus();
    AccessList access = partition.getAccess();

    return new KeyValueRecord()
        .line("PartitionName=%s", partition.getName())
        .line(
            "AllowGroups=%s %s=%s %s=%s",
            list(access.getGroupsList()),
            access.getDeniedAccountsCount() > 0 ? "DenyAccounts" : "AllowAccounts",
            list(
                access.getDeniedAccountsCount() > 0
                    ? access.getDeniedAccountsList()
                    : access.getAccountsList()),
            partition.getDeniedQosCount() > 0 ? "DenyQos" : "AllowQos",
            list(
                partition.getDeniedQosCount() > 0
                    ? partition.getDeniedQosList()
                    : partition.getAllowedQosList()))
        .lineIf(access.getUsersCount() > 0, "AllowUsers=%s", list(access.getUsersList()))
        .line(
            "AllocNodes=ALL Default=%s QoS=%s",
            partition.getIsDefault() ? "YES" : "NO",
            partition.getQos().isEmpty() ? "N/A" : partition.getQos())
        .line(
            "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=NO GraceTime=%s Hidden=NO",
            partition.hasDefaultTime()
                ? TimeSpans.full(partition.getDefaultTime().getSeconds())
                : "NONE",
            partition.getRank().getGraceTime().getSeconds())
        .line(
            "MaxNodes=%s MaxTime=%s MinNodes=%s LLN=NO MaxCPUsPerNode=%s",
            partition.getMaxNodes() == 0 ? "UNLIMITED" : partition.getMaxNodes(),
            partition.hasMaxTime()
                ? TimeSpans.full(partition.getMaxTime().getSeconds())
                : "UNLIMITED",
            partition.getMinNodes(),
            orUnlimited(partition.getMaxCpusPerNode()))
        .line("Nodes=%s", KeyValueRecord.orNull(NodeFacts.hostList(nodes)))
        .line(
            "PriorityJobFactor=%s PriorityTier=%s RootOnly=NO ReqResv=%s OverSubscribe=%s",
            partition.getRank().getPriority(),
            partition.getRank().getTier(),
            partition.getRequiresReservation() ? "YES" : "NO",
            PartitionSharing.text(partition))
        .line("OverTimeLimit=NONE PreemptMode=%s", preemption(partition))
        .line(
            "State=%s TotalCPUs=%s TotalNodes=%s SelectTypeParameters=NONE",
            NodeFacts.availability(partition), cpus, nodes.size())
        .line(
            "JobDefaults=%s",
            KeyValueRecord.orNull(
                Stream.of(
                        "DefCpuPerGPU=" + partition.getDefaultCpusPerGpu(),
                        "DefMemPerGPU=" + partition.getDefaultMemoryPerGpuMib())
                    .filter(item -> !item.endsWith("=0"))
                    .collect(Collectors.joining(","))))
        .line(
            "%s %s",
            memory(
                "Def",
                partition.getDefaultMemoryPerCpuMib(),
                partition.getDefaultMemoryPerNodeMib()),
            memory("Max", partition.getMaxMemoryPerCpuMib(), partition.getMaxMemoryPerNodeMib()))
        .line("TRES=%s", NodeFacts.tres(capacity, ",node=" + nodes.size() + ",billing=" + cpus));
  }

  public static KeyValueRecord of(Reservation reservation, List<Node> all, TimeFormat times) {
    ReservationSpan span = ReservationSpan.of(reservation, times.now());
    List<Node> nodes = NodeFacts.named(reservation.getNodes(), all);
    int cpus =
        nodes.stream()
            .mapToInt(
                node -> reservation.getCpusOrDefault(node.getName(), node.getCapacity().getCpus()))
            .sum();
    return new KeyValueRecord()
        .line(
            "ReservationName=%s StartTime=%s EndTime=%s Duration=%s",
            reservation.getName(),
            times.format(span.start()),
            times.format(span.end()),
            span.duration())
        .line(
            "Nodes=%s NodeCnt=%s CoreCnt=%s Features=%s PartitionName=%s Flags=%s",
            reservation.getNodes().equalsIgnoreCase("ALL")
                ? NodeFacts.hostList(nodes)
                : KeyValueRecord.orNull(reservation.getNodes()),
            nodes.size(),
            cpus,
            KeyValueRecord.orNull(reservation.getChoice().getFeatures()),
            KeyValueRecord.orNull(reservation.getChoice().getPartition()),
            String.join(",", span.flags()))
        .line("TRES=cpu=%s", cpus)
        .line(
            "Users=%s Groups=%s Accounts=%s Licenses=%s State=%s BurstBuffer=(null) Watts=n/a",
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getUsersList())),
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getGroupsList())),
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getAccountsList())),
            KeyValueRecord.orNull(Licences.format(reservation.getLicencesMap())),
            span.state())
        .line("MaxStartDelay=(null)");
  }

  /** A line for each switch or block. A flat network and a grid have none. */
  public static List<String> of(Topology topology, Optional<String> only) {
    Map<String, Switch> switches = new LinkedHashMap<>();
    topology.getTree().getSwitchesList().forEach(one -> switches.put(one.getName(), one));
    List<String> lines = new ArrayList<>();
    switches.forEach(
        (name, one) -> {
          SortedSet<String> nodes = new TreeSet<>(HostList.ORDER);
          int level = gather(one, switches, nodes);
          if (only.map(wanted -> wanted.equals(name) || nodes.contains(wanted)).orElse(true)) {
            lines.add(
                "SwitchName="
                    + name
                    + " Level="
                    + level
                    + " LinkSpeed=1 Nodes="
                    + HostList.compress(List.copyOf(nodes))
                    + (one.getSwitches().isEmpty() ? "" : " Switches=" + one.getSwitches()));
          }
        });
    List<Block> blocks = topology.getBlocks().getBlocksList();
    for (int index = 0; index < blocks.size(); index++) {
      Block block = blocks.get(index);
      if (only.map(
              wanted ->
                  wanted.equals(block.getName())
                      || HostList.expand(block.getNodes()).contains(wanted))
          .orElse(true)) {
        lines.add(
            "BlockName=" + block.getName() + " BlockIndex=" + index + " Nodes=" + block.getNodes());
      }
    }
    return lines;
  }

  /** The nodes under a switch, or in a block. */
  public static List<String> nodesUnder(Topology topology, String name) {
    Map<String, Switch> switches =
        Maps.uniqueIndex(topology.getTree().getSwitchesList(), Switch::getName);
    SortedSet<String> nodes = new TreeSet<>(HostList.ORDER);
    Optional.ofNullable(switches.get(name)).ifPresent(top -> gather(top, switches, nodes));
    topology.getBlocks().getBlocksList().stream()
        .filter(block -> block.getName().equals(name))
        .forEach(block -> nodes.addAll(HostList.expand(block.getNodes())));
    if (nodes.isEmpty()) {
      throw new SyntaxException(
          "the topology has no switch or block "
              + SyntaxException.quote(name)
              + " with nodes; see \"allot topology\"");
    }
    return List.copyOf(nodes);
  }

  /** Adds the nodes under a switch, and returns its level. */
  private static int gather(Switch top, Map<String, Switch> all, Set<String> nodes) {
    int level = 0;
    for (Set<Switch> row = Set.of(top); ; level++) {
      row.stream()
          .filter(one -> !one.getNodes().isEmpty())
          .forEach(one -> nodes.addAll(HostList.expand(one.getNodes())));
      row =
          row.stream()
              .filter(one -> !one.getSwitches().isEmpty())
              .flatMap(one -> HostList.expand(one.getSwitches()).stream())
              .flatMap(name -> Stream.ofNullable(all.get(name)))
              .collect(Collectors.toSet());
      if (row.isEmpty()) {
        return level;
      }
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

  private static String list(List<String> names) {
    return names.isEmpty() ? "ALL" : String.join(",", names);
  }

  private static String memory(String prefix, long perCpu, long perNode) {
    return perCpu > 0
        ? prefix + "MemPerCPU=" + perCpu
        : prefix + "MemPerNode=" + orUnlimited(perNode);
  }

  private static String orUnlimited(long limit) {
    return limit == 0 ? "UNLIMITED" : Long.toString(limit);
  }
}
