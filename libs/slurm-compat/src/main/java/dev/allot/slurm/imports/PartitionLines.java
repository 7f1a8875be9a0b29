package dev.allot.slurm.imports;

import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.Billing;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Rank;
import dev.allot.api.v1.RuleMatch;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteNode;
import dev.allot.slurm.values.HostList;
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
import java.util.stream.Stream;

/** Turns the PartitionName lines of slurm.conf into partitions and submission rules. */
final class PartitionLines {
  private static final int MAX_RANK = 65_535;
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
    pairs.take("qos").ifPresent(name -> limitsOfQos(partition, name));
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
        .map(given -> given.number(Integer.MAX_VALUE))
        .filter(least -> least > 1)
        .ifPresent(
            least ->
                refusal(partition, "min-nodes", "takes jobs of at least " + least + " nodes")
                    .getNodesBuilder()
                    .setMax(least - 1L));
    Optional<ConfEntry> general = cluster.take("maxmempernode");
    pairs
        .take("maxmempernode")
        .or(() -> general)
        .map(given -> given.number(Integer.MAX_VALUE))
        .filter(most -> most > 0)
        .ifPresent(
            most ->
                refusal(partition, "max-memory", "gives a job at most " + most + " MiB of a node")
                    .getMemoryPerNodeMibBuilder()
                    .setMin(most + 1L));
  }

  /** Handles restrictions that Allot lacks. An import fails; "allot up" closes the partition. */
  private void closeIfBarred(Partition.Builder partition, ConfEntries pairs) {
    Map<ConfEntry, String> bars = new LinkedHashMap<>();
    pairs
        .take("allowgroups")
        .filter(given -> !given.is("all"))
        .ifPresent(
            given ->
                bars.put(
                    given,
                    "Allot does not check Unix groups; put their people in an account, and name that in AllowAccounts instead"));
    pairs
        .peek("reqresv")
        .filter(ConfEntry::yes)
        .flatMap(_ -> pairs.take("reqresv"))
        .ifPresent(
            given ->
                bars.put(
                    given,
                    "no partition of Allot needs a reservation; use AllowAccounts instead, or keep its nodes in a reservation"));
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

  /** A partition's QOS overrides its limits, but is not the QOS of its jobs. */
  private void limitsOfQos(Partition.Builder partition, ConfEntry name) {
    Qos qos =
        site.qos.getOrDefault(name.value().toLowerCase(Locale.ROOT), Qos.getDefaultInstance());
    if (qos.hasMaxTime()
        && (!partition.hasMaxTime()
            || qos.getMaxTime().getSeconds() < partition.getMaxTime().getSeconds())) {
      partition.setMaxTime(qos.getMaxTime());
    }
    int most = (int) Math.min(qos.getPerJob().getNodes(), Integer.MAX_VALUE);
    if (most > 0 && (partition.getMaxNodes() == 0 || most < partition.getMaxNodes())) {
      partition.setMaxNodes(most);
    }
    report.differs(
        name.shown(),
        "a partition has no QOS, and takes only its MaxWall and nodes per job, if the QOS is imported too; for its other limits, route the partition's jobs to the QOS with a submission rule");
  }

  private void memory(Partition.Builder partition, ConfEntries pairs, List<String> members) {
    Optional<ConfEntry> general =
        cluster.take("defmempercpu").filter(_ -> pairs.peek("defmempernode").isEmpty());
    pairs
        .take("defmempercpu")
        .or(() -> general)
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
                        + " declares that much RealMemory, so it is left out there; set defaultMemoryPerCpuMib to what the nodes can give");
              } else {
                partition.setDefaultMemoryPerCpuMib(mib);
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
      refusal(partition, "denied-qos", "does not take that QOS").addAllQos(denied);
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
    if (state.is("drain|inactive")) {
      refusal(partition, "closed", "takes no new jobs");
    }
  }

  /** Adds a submission rule, and gives its match for narrowing. */
  private RuleMatch.Builder refusal(Partition.Builder partition, String purpose, String predicate) {
    String name = partition.getName();
    return site.policy
        .addRulesBuilder()
        .setName(name + "-" + purpose)
        .setRefuse("The partition " + name + " " + predicate + ".")
        .getMatchBuilder()
        .addPartitions(name);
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
