package dev.allot.slurm.commands.scontrol;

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
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.jobs.ReservationSpan;
import dev.allot.slurm.values.HostList;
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
        .line("Nodes=%s", KeyValueRecord.orNull(NodeFacts.hostList(nodes)))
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
        .line("TRES=%s", NodeFacts.tres(capacity, ",node=" + nodes.size() + ",billing=" + cpus));
  }

  public static KeyValueRecord of(Reservation reservation, List<Node> all, TimeFormat times) {
    ReservationSpan span = ReservationSpan.of(reservation, times.now());
    List<Node> nodes = NodeFacts.named(reservation.getNodes(), all);
    int cpus = NodeFacts.capacity(nodes).getCpus();
    return new KeyValueRecord()
        .line(
            "ReservationName=%s StartTime=%s EndTime=%s Duration=%s",
            reservation.getName(),
            times.format(span.start()),
            times.format(span.end()),
            span.duration())
        .line(
            "Nodes=%s NodeCnt=%s CoreCnt=%s Features=(null) PartitionName=(null) Flags=%s",
            reservation.getNodes().equalsIgnoreCase("ALL")
                ? NodeFacts.hostList(nodes)
                : reservation.getNodes(),
            nodes.size(),
            cpus,
            String.join(",", span.flags()))
        .line("TRES=cpu=%s", cpus)
        .line(
            "Users=%s Groups=(null) Accounts=%s Licenses=(null) State=%s BurstBuffer=(null) Watts=n/a",
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getUsersList())),
            KeyValueRecord.orNull(String.join(",", reservation.getAccess().getAccountsList())),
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
}
