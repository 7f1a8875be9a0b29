package dev.allot.slurm.imports;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Turns the NodeName and NodeSet lines of slurm.conf into the site's nodes. */
final class NodeLines {
  private static final int MAX_NODES = 200_000;
  private static final int MAX_CPUS = 65_536;
  private static final int MAX_MEMORY_MIB = 1 << 30;
  private static final int MAX_FEATURES = 256;

  private final ImportedSite site;
  private final HostListExpander hosts;
  private final GresReader gpus;
  private final boolean booksCores;
  private final Map<String, String> places = new HashMap<>();
  private final Map<String, List<String>> sets = new HashMap<>();
  private ConfEntries defaults = new ConfEntries();

  NodeLines(ImportedSite site, HostListExpander hosts, GresReader gpus, boolean booksCores) {
    this.booksCores = booksCores;
    this.site = site;
    this.hosts = hosts;
    this.gpus = gpus;
  }

  void add(ConfEntry head, ConfEntries own) {
    ConfEntries pairs = own.over(defaults);
    if (head.is("default")) {
      defaults = pairs;
      return;
    }
    int cores = count(pairs, "corespersocket").orElse(1);
    int threads = count(pairs, "threadspercore").orElse(1);
    long boards = count(pairs, "boards").orElse(1);
    Optional<Long> stated = count(pairs, "sockets").map(Integer::longValue);
    Optional<Long> perBoard = count(pairs, "socketsperboard").map(each -> each * boards);
    Optional<Integer> statedCpus = count(pairs, "cpus");
    long sockets =
        perBoard
            .or(() -> stated)
            .orElse(Math.max(boards, statedCpus.orElse(1) / ((long) cores * threads)));
    if ((double) sockets * cores * threads > MAX_CPUS) {
      throw head.wrong("a node has at most 65,536 CPUs");
    }
    int cpus = statedCpus.orElse((int) sockets * cores * threads);
    if (booksCores && threads > 1 && cpus > sockets * cores) {
      cpus = (int) sockets * cores;
      site.report.differs(
          head.shown(),
          "under CR_Core no two jobs share a core, so a CPU is a core of %d threads and these nodes have %d; in scripts and limits, divide counts of CPUs by %d and multiply memory per CPU by as much"
              .formatted(threads, cpus, threads));
    }
    long memory = memory(pairs);
    Optional<ConfEntry> gres = pairs.take("gres");
    List<String> declared = gres.map(gpus::declared).orElse(List.of());
    Map<String, Long> generic = gres.map(gpus::generic).orElse(Map.of());
    List<String> features = pairs.take("features").map(this::features).orElse(List.of());
    int weight = pairs.take("weight").map(this::weight).orElse(1);
    pairs
        .take("state")
        .filter(state -> !state.is("unknown|idle"))
        .ifPresent(
            state ->
                site.report.differs(
                    state.shown(),
                    "a node takes jobs once its agent runs; start none there, or use \"allot nodes drain\""));
    List<String> names = hosts.expand(head);
    if (names.isEmpty()) {
      throw head.wrong("give the nodes' names");
    }
    for (String name : names) {
      String earlier = places.put(name, head.place());
      if (earlier != null) {
        throw head.wrong(
            "the node "
                + SyntaxException.quote(name)
                + " is already defined at "
                + earlier
                + "; keep one");
      }
      if (places.size() > MAX_NODES) {
        throw head.wrong("an import takes at most 200,000 nodes; narrow the ranges");
      }
      if (site.report.allows(head.place(), "node", name)) {
        site.nodes.put(
            name,
            new SiteNode(
                name,
                cpus,
                (int) sockets,
                cores,
                threads,
                memory,
                gpus.of(name, declared),
                features,
                weight,
                generic));
      }
    }
    pairs.reportRest(site.report);
  }

  /** What is left for jobs; 0 if it is not declared. */
  private static long memory(ConfEntries pairs) {
    int real = pairs.take("realmemory").map(given -> given.number(MAX_MEMORY_MIB)).orElse(0);
    return real == 0
        ? 0
        : real - pairs.take("memspeclimit").map(given -> given.number(real - 1)).orElse(0);
  }

  /** Call this after all nodes are added, because a set may select them by feature. */
  void addSet(ConfEntry head, ConfEntries pairs) {
    Set<String> members =
        new LinkedHashSet<>(pairs.take("nodes").map(this::resolve).orElse(List.of()));
    pairs
        .take("features")
        .ifPresent(
            feature ->
                hosts.counted(site.nodes.keySet(), feature).stream()
                    .filter(
                        name ->
                            Objects.requireNonNull(site.nodes.get(name))
                                .features()
                                .contains(feature.value()))
                    .forEach(members::add));
    sets.put(head.value(), List.copyOf(members));
    pairs.reportRest(site.report);
  }

  /** The nodes of a list that may hold sets and ALL. */
  List<String> resolve(ConfEntry list) {
    Set<String> names = new LinkedHashSet<>();
    for (String name : hosts.expand(list)) {
      Collection<String> members =
          name.equalsIgnoreCase("ALL") ? site.nodes.keySet() : sets.get(name);
      names.addAll(members == null ? List.of(name) : hosts.counted(members, list));
    }
    return List.copyOf(names);
  }

  private static Optional<Integer> count(ConfEntries pairs, String key) {
    return pairs.take(key).map(given -> given.number(MAX_CPUS)).filter(number -> number > 0);
  }

  private List<String> features(ConfEntry given) {
    List<String> names =
        given.items().stream()
            .distinct()
            .filter(name -> site.report.allows(given.place(), "feature", name))
            .toList();
    List<String> kept = names.stream().limit(MAX_FEATURES).toList();
    if (kept.size() < names.size()) {
      site.report.differs(given.shown(), "a node has at most 256 features; drop the others");
    }
    return kept;
  }

  private int weight(ConfEntry given) {
    if (given.number() > Integer.MAX_VALUE) {
      site.report.differs(
          given.shown(), "it becomes 2147483647, the highest weight; scale the weights down");
    }
    return given.is("infinite|unlimited")
        ? Integer.MAX_VALUE
        : (int) Math.min(given.number(), Integer.MAX_VALUE);
  }
}
