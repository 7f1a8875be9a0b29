package dev.allot.slurm.imports;

import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Billing;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Placement;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Rank;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteNode;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.PartitionSharing;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the PartitionName lines of slurm.conf into partitions and submission rules. */
final class PartitionLines {
  private static final int MAX_RANK = 65_535;
  private static final int MAX_COUNT = 1_000_000;
  private static final Pattern PRICE = Pattern.compile("(?i)(\\d{1,9}\\.?\\d*|\\.\\d+)([KMGTP]?)");

  private final ImportedSite site;
  private final ImportReport report;
  private final ConfEntries cluster;
  private final NodeLines nodes;
  private final Map<String, String> places = new HashMap<>();
  private ConfEntries defaults = new ConfEntries();

  PartitionLines(ImportedSite site, ConfEntries cluster, NodeLines nodes) {
    this.site = site;
    this.report = site.report;
    this.cluster = cluster;
    this.nodes = nodes;
  }

  void add(ConfEntry head, ConfEntries own) {
    ConfEntries pairs = own.over(defaults);
    if (head.is("default")) {
      defaults = pairs;
      return;
    }
    String earlier = places.putIfAbsent(head.value(), head.place());
    if (earlier != null) {
      report.differs(
          head.shown(), "it is already defined at " + earlier + ", which counts; keep one");
      return;
    }
    Optional<ConfEntry> list = pairs.take("nodes");
    List<String> members = list.map(nodes::resolve).orElse(List.of());
    boolean all = list.filter(given -> given.is("all")).isPresent();
    if (members.isEmpty() && !all) {
      report.differs(
          head.shown(), "a partition needs nodes, so it is left out; add it once it has some");
      return;
    }
    if (!report.allows(head.place(), "partition", head.value())) {
      return;
    }
    List<String> unknown = members.stream().filter(name -> !site.nodes.containsKey(name)).toList();
    if (!unknown.isEmpty()) {
      report.differs(
          head.shown(),
          "no NodeName line defines "
              + SyntaxException.quote(HostList.compress(unknown))
              + "; the partition keeps the names for agents that may join, so check them");
    }
    Partition.Builder partition =
        Partition.newBuilder()
            .setName(head.value())
            .setNodes(all ? "ALL" : HostList.compress(members));
    limits(partition, pairs);
    memory(partition, pairs, members);
    sharing(partition, pairs);
    access(partition, pairs);
    closeIfBarred(partition, pairs);
    partition.setUnstatedMemoryUnlimited(!booksMemory(pairs, members));
    rank(partition.getRankBuilder(), pairs);
    pairs.take("state").ifPresent(state -> state(partition, state));
    pairs
        .take("tresbillingweights")
        .ifPresent(weights -> billing(partition.getBillingBuilder(), weights));
    if (pairs.take("default").filter(ConfEntry::yes).isPresent()) {
      if (site.partitions.stream().anyMatch(Partition::getIsDefault)) {
        report.differs(
            head.shown(),
            "it replaces an earlier partition as the default, as in Slurm; keep one Default=YES");
      }
      site.partitions.replaceAll(other -> other.toBuilder().clearIsDefault().build());
      partition.setIsDefault(true);
    }
    if (site.partitions.size() == 1000) {
      throw head.wrong("a cluster has at most 1,000 partitions; merge some");
    }
    site.partitions.add(partition.build());
    pairs.reportRest(report);
  }

  private void limits(Partition.Builder partition, ConfEntries pairs) {
    pairs
        .take("maxtime")
        .map(ConfEntry::time)
        .filter(Duration::isPositive)
        .map(TimeSpans::message)
        .ifPresent(partition::setMaxTime);
    pairs
        .take("maxnodes")
        .ifPresent(most -> partition.setMaxNodes((int) Math.min(most.number(), Integer.MAX_VALUE)));
    names(pairs, "qos", "QOS").stream()
        .findFirst()
        .ifPresent(
            name -> {
              partition.setQos(name);
              site.namedQos.add(name);
            });
    pairs
        .take("defaulttime")
        .filter(given -> given.time().isPositive())
        .ifPresent(
            given -> {
              if (partition.hasMaxTime()
                  && given.time().toSeconds() > partition.getMaxTime().getSeconds()) {
                report.differs(
                    given.shown(),
                    "it is past the limit of "
                        + partition.getName()
                        + ", which serves as the default there; set a shorter one");
              } else {
                partition.setDefaultTime(TimeSpans.message(given.time()));
              }
            });
    pairs
        .take("minnodes")
        .map(given -> given.number(MAX_COUNT))
        .filter(least -> least > 1)
        .ifPresent(partition::setMinNodes);
    amount(pairs, "maxmempernode").ifPresent(partition::setMaxMemoryPerNodeMib);
    amount(pairs, "maxmempercpu").ifPresent(partition::setMaxMemoryPerCpuMib);
    amount(pairs, "defmempergpu").ifPresent(partition::setDefaultMemoryPerGpuMib);
    amount(pairs, "defcpupergpu").ifPresent(partition::setDefaultCpusPerGpu);
  }

  /** The partition's own or else the cluster's, unless that sets none. */
  private Optional<Integer> amount(ConfEntries pairs, String key) {
    Optional<ConfEntry> general = cluster.take(key);
    return pairs
        .take(key)
        .or(() -> general)
        .filter(given -> !given.is("unlimited|infinite"))
        .map(given -> given.number(Integer.MAX_VALUE))
        .filter(amount -> amount > 0);
  }

  private void sharing(Partition.Builder partition, ConfEntries pairs) {
    Optional<ConfEntry> given = pairs.take("oversubscribe").or(() -> pairs.take("shared"));
    given.ifPresent(
        entry -> {
          if (entry.is("yes(:\\d+)?")) {
            report.differs(
                entry.shown(),
                "a job cannot ask to share CPUs, so none does; FORCE has all the partition's jobs share them");
          } else {
            try {
              PartitionSharing.set(partition, entry.value());
            } catch (SyntaxException _) {
              throw entry.wrong(
                  "give NO, EXCLUSIVE, YES or FORCE, the last two with a count such as FORCE:4");
            }
          }
        });
    if (partition.getJobsPerCpu() == 0
        && cluster.peek("selecttype").filter(type -> type.is(".*linear")).isPresent()) {
      partition.setPlacement(Placement.PLACEMENT_COMPACT_EXCLUSIVE);
    }
    if (partition.getPlacement() != Placement.PLACEMENT_COMPACT_EXCLUSIVE) {
      pairs
          .peek("maxcpuspernode")
          .filter(most -> !most.is("0|unlimited|infinite"))
          .flatMap(_ -> pairs.take("maxcpuspernode"))
          .ifPresent(most -> partition.setMaxCpusPerNode(most.number(MAX_COUNT)));
    }
  }

  /** Handles restrictions that Allot lacks. An import fails; "allot up" closes the partition. */
  private void closeIfBarred(Partition.Builder partition, ConfEntries pairs) {
    Map<ConfEntry, String> bars = new LinkedHashMap<>();
    pairs
        .peek("allowgroups")
        .filter(given -> !given.is("all") && partition.getAccess().getGroupsCount() == 0)
        .ifPresent(
            given ->
                bars.put(
                    given, "Allot takes none of these names, and no list allows all; rename them"));
    for (String key : List.of("maxtime", "maxnodes", "maxcpuspernode", "maxcpuspersocket")) {
      pairs
          .peek(key)
          .filter(given -> given.is("0[0:-]*"))
          .flatMap(_ -> pairs.take(key))
          .ifPresent(
              given ->
                  bars.put(
                      given,
                      "0 bars jobs in Slurm and sets no limit in Allot; use State=DOWN or DRAIN instead"));
    }
    for (String key : List.of("allowaccounts", "allowqos")) {
      pairs
          .peek(key)
          .filter(
              given ->
                  !given.is("all")
                      && names(pairs, key, key.equals("allowqos") ? "QOS" : "account").isEmpty())
          .ifPresent(
              given ->
                  bars.put(
                      given,
                      "Allot takes none of these names, and no list allows all; rename them"));
    }
    bars.forEach(
        (given, advice) -> {
          report.losesRestriction(given.shown(), advice);
          report.differs(
              given.shown(), "only root may use " + partition.getName() + ", since " + advice);
          partition.setAccess(AccessList.newBuilder().addUsers("root"));
        });
  }

  /** A partition's default of either kind stands in place of the cluster's. */
  private void memory(Partition.Builder partition, ConfEntries pairs, List<String> members) {
    List<String> keys = List.of("defmempercpu", "defmempernode");
    List<ConfEntry> general = keys.stream().flatMap(key -> cluster.take(key).stream()).toList();
    List<ConfEntry> own = keys.stream().flatMap(key -> pairs.take(key).stream()).toList();
    (own.isEmpty() ? general : own)
        .stream()
            .filter(given -> !given.is("0|unlimited|infinite"))
            .findFirst()
            .ifPresent(
                given -> {
                  int mib = given.number(Integer.MAX_VALUE);
                  List<SiteNode> known =
                      members.stream().map(site.nodes::get).filter(Objects::nonNull).toList();
                  if (!known.isEmpty()
                      && mib > 1
                      && known.stream().allMatch(node -> node.memoryMib() < mib)) {
                    report.differs(
                        given.shown(),
                        "no node of "
                            + partition.getName()
                            + " declares that much RealMemory, so it is left out there; set the partition's default memory to what the nodes can give");
                  } else if (given.key().equals("defmempercpu")) {
                    partition.setDefaultMemoryPerCpuMib(mib);
                  } else {
                    partition.setDefaultMemoryPerNodeMib(
                        partition.getMaxMemoryPerNodeMib() > 0
                            ? Math.min(mib, partition.getMaxMemoryPerNodeMib())
                            : mib);
                  }
                });
  }

  /** Whether Slurm set memory aside for a job that asked for none. */
  private boolean booksMemory(ConfEntries pairs, List<String> members) {
    if (Stream.of("defmempercpu", "defmempernode")
        .flatMap(key -> pairs.peek(key).or(() -> cluster.peek(key)).stream())
        .anyMatch(given -> !given.is("0|unlimited"))) {
      return true;
    }
    // Only cons_tres, which is the default, books memory unasked, and only what nodes declare.
    return pairs
            .peek("selecttypeparameters")
            .or(() -> cluster.peek("selecttypeparameters"))
            .map(given -> given.is(".*_memory.*"))
            .orElseGet(
                () -> cluster.peek("selecttype").stream().allMatch(type -> type.is(".*cons_tres")))
        && !members.stream()
            .map(site.nodes::get)
            .anyMatch(node -> node != null && node.memoryMib() <= 1);
  }

  private void access(Partition.Builder partition, ConfEntries pairs) {
    List<String> accounts = names(pairs, "allowaccounts", "account");
    List<String> deniedAccounts = names(pairs, "denyaccounts", "account");
    // In Slurm a list of the allowed overrides that of the denied.
    AccessList.Builder access =
        AccessList.newBuilder()
            .addAllAccounts(accounts)
            .addAllDeniedAccounts(accounts.isEmpty() ? deniedAccounts : List.of());
    pairs
        .take("allowgroups")
        .filter(given -> !given.is("all"))
        .ifPresent(
            given ->
                given.items().stream()
                    .filter(name -> report.allows(given.place(), "group", name))
                    .distinct()
                    .forEach(access::addGroups));
    partition.setRequiresReservation(pairs.take("reqresv").filter(ConfEntry::yes).isPresent());
    pairs
        .take("allocnodes")
        .filter(given -> !given.is("all"))
        .ifPresent(given -> submitHosts(partition.getName(), given));
    if (pairs.take("rootonly").filter(ConfEntry::yes).isPresent()) {
      access.clearAccounts().addUsers("root");
    }
    if (access.build().getSerializedSize() > 0) {
      partition.setAccess(access);
    }
    List<String> allowed = names(pairs, "allowqos", "QOS");
    List<String> denied = names(pairs, "denyqos", "QOS");
    partition.addAllAllowedQos(allowed);
    site.namedQos.addAll(allowed);
    if (allowed.isEmpty() && !denied.isEmpty()) {
      site.namedQos.addAll(denied);
      partition.addAllDeniedQos(denied);
    }
  }

  private List<String> names(ConfEntries pairs, String key, String what) {
    return pairs.take(key).filter(given -> !given.is("all")).stream()
        .flatMap(
            given ->
                given.items().stream().filter(name -> report.allows(given.place(), what, name)))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .distinct()
        .toList();
  }

  private void rank(Rank.Builder rank, ConfEntries pairs) {
    int both = pairs.take("priority").map(given -> given.number(MAX_RANK)).orElse(1);
    rank.setTier(pairs.take("prioritytier").map(given -> given.number(MAX_RANK)).orElse(both));
    rank.setPriority(
        pairs.take("priorityjobfactor").map(given -> given.number(MAX_RANK)).orElse(both));
    if (cluster.peek("preempttype").filter(type -> type.is(".*partition_prio")).isPresent()) {
      pairs
          .take("preemptmode")
          .or(() -> cluster.peek("preemptmode"))
          .ifPresent(mode -> rank.setPreemption(QueueSettings.preemption(mode, report)));
      if (rank.getPreemption() != Preemption.PREEMPTION_UNSPECIFIED) {
        pairs
            .take("gracetime")
            .map(given -> given.number(Integer.MAX_VALUE))
            .filter(seconds -> seconds > 0)
            .ifPresent(seconds -> rank.getGraceTimeBuilder().setSeconds(seconds));
      }
    }
  }

  private void state(Partition.Builder partition, ConfEntry state) {
    if (!state.is("up|down|drain|inactive")) {
      throw state.wrong("give UP, DOWN, DRAIN or INACTIVE");
    }
    partition.setPaused(state.is("down|inactive"));
    partition.setClosed(state.is("drain|inactive"));
  }

  /** AllocNodes becomes a submission rule. */
  private void submitHosts(String partition, ConfEntry given) {
    String hosts =
        nodes.resolve(given).stream()
            .filter(host -> report.allows(given.place(), "host", host))
            .map(host -> "'" + host.replaceFirst("\\..*", "") + "'")
            .collect(Collectors.joining(", "));
    site.policy
        .addRulesBuilder()
        .setName(partition + ImportedSite.SUBMIT_HOSTS)
        .setWhen("!(job.submitHost in [" + hosts + "])")
        .setRefuse("The partition " + partition + " takes no jobs from this host.")
        .getMatchBuilder()
        .addPartitions(partition);
  }

  private void billing(Billing.Builder billing, ConfEntry weights) {
    billing.setLargest(
        cluster.peek("priorityflags").filter(flags -> flags.is(".*\\bMAX_TRES\\b.*")).isPresent());
    for (ConfEntry part : weights.parts()) {
      Matcher match = PRICE.matcher(part.value());
      if (!match.matches()) {
        throw weights.wrong("write the weights like CPU=1.0,Mem=0.25G,GRES/gpu=2");
      }
      double price = Double.parseDouble(match.group(1));
      String unit = match.group(2).toUpperCase(Locale.ROOT);
      double each = price / Math.pow(1024, unit.isEmpty() ? 0 : 1 + "KMGTP".indexOf(unit));
      String kind = part.name().replaceFirst("(?i)^(gres/gpu:|license/)", "");
      if (part.key().equals("cpu")) {
        billing.setCpu(each);
      } else if (part.key().equals("mem")) {
        billing.setMemoryGib(unit.isEmpty() ? price * 1024 : each * (1 << 30));
      } else if (part.key().equals("gres/gpu")) {
        billing.setGpu(each);
      } else if (kind.equals(part.name())) {
        report.differs(
            part.shown(),
            "only CPUs, memory, GPUs and licences are billed; fold this weight into theirs");
      } else if (report.allows(part.place(), "billed resource", kind)) {
        if (part.key().startsWith("license/")) {
          billing.putLicences(kind, each);
        } else {
          billing.putGpuTypes(kind, each);
        }
      }
    }
  }
}
