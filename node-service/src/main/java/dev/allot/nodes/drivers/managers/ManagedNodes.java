package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.RunReport;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import dev.allot.nodes.drivers.managers.formats.ReportedNode;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.ExternalUse;
import dev.allot.nodes.spi.Machine;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.slurm.values.HostList;
import io.grpc.StatusRuntimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One manager's nodes: which of them it runs jobs on, and what it says of each. */
final class ManagedNodes {
  private static final Pattern WORD = Pattern.compile("[\\w.-]{1,64}");
  private final String manager;
  private final ManagerSettings settings;
  private final MergedReports reports;
  private final Driver driver;
  private final Backend backend;
  private final Set<String> wanted;
  private final Set<String> attached = new HashSet<>();
  private final Map<String, Instant> lastDown = new HashMap<>();
  private final Map<String, Instant> missingSince = new HashMap<>();
  private final SortedMap<String, String> warnings = new TreeMap<>();
  private Map<String, ReportedNode> listed = Map.of();
  private List<ReportedNode> monitored = List.of();

  ManagedNodes(String manager, ManagerSettings settings, MergedReports reports, Driver driver) {
    this.manager = manager;
    this.settings = settings;
    this.reports = reports;
    this.driver = driver;
    this.backend = ManagerDriver.backend(manager, settings);
    this.wanted = Set.copyOf(HostList.expand(settings.nodes()));
  }

  boolean isAttached(String node) {
    return attached.contains(node);
  }

  int count() {
    return Math.max(listed.size(), monitored.size());
  }

  Collection<String> warnings() {
    return warnings.values();
  }

  /**
   * Takes up the nodes of an earlier term without waiting for an answer, so that their jobs are
   * never given up for silence.
   */
  void resume(DriverEvents events, Function<String, List<RunReport>> runs) {
    for (String node : settings.runsJobs() ? events.admittedBy(backend) : Set.<String>of()) {
      events.shared(node, closed("Manager " + manager + " has not answered yet"));
      events.attached(node, driver, runs.apply(node), "");
      attached.add(node);
    }
  }

  void listed(List<ReportedNode> nodes) {
    listed =
        nodes.stream()
            .filter(node -> isWanted(node.name()))
            .collect(Collectors.toMap(ReportedNode::name, node -> node, (_, later) -> later));
  }

  void monitored(List<ReportedNode> nodes) {
    monitored = nodes;
  }

  /**
   * Tells the core all that is known now.
   *
   * @param closed why the manager can start nothing, or empty
   * @param taken the nodes that run jobs which have no run. They are closed and not shrunk, or such
   *     a job would seem too large to adopt
   */
  void tell(
      DriverEvents events,
      String closed,
      Set<String> taken,
      Predicate<String> hasRuns,
      Instant now) {
    warnings.clear();
    List<String> fresh =
        settings.runsJobs()
            ? listed.values().stream()
                .filter(node -> admit(events, node))
                .map(ReportedNode::name)
                .filter(name -> !attached.contains(name))
                .toList()
            : List.of();
    Map<String, MergedReports.Opinion> opinions = new HashMap<>();
    listed.values().forEach(node -> opinions.put(node.name(), opinion(node.name(), node, now)));
    for (ReportedNode host : monitored) {
      String name =
          events.backendOf(host.name()).isEmpty() ? host.name().split("\\.", 2)[0] : host.name();
      ReportedNode known = listed.get(name);
      if (isWanted(name)) {
        opinions.put(name, opinion(name, known == null ? host : known.withMetricsOf(host), now));
      }
    }
    reports.post(manager, opinions, events);
    attached.addAll(fresh);
    for (String node : List.copyOf(attached)) {
      if (listed.containsKey(node) || !closed.isEmpty()) {
        missingSince.remove(node);
        events.shared(
            node,
            closed(
                closed.isEmpty() && taken.contains(node)
                    ? "It runs a job of manager " + manager + " that is not adopted"
                    : closed));
        events.heard(node);
      } else if (hasRuns.test(node)
          || missingSince.computeIfAbsent(node, _ -> now).plus(settings.failTime()).isAfter(now)) {
        events.shared(node, closed("Manager " + manager + " no longer lists it"));
      } else {
        attached.remove(node);
        missingSince.remove(node);
        events.gone(node);
      }
    }
    fresh.forEach(node -> events.attached(node, driver, List.of(), ""));
  }

  private boolean admit(DriverEvents events, ReportedNode node) {
    String present = events.backendOf(node.name()).orElse(backend).id();
    if (!present.equals(backend.id())) {
      warnings.put(
          node.name(),
          "Node %s gets its jobs through %s, so this manager only reports on it."
              .formatted(node.name(), present));
      return false;
    }
    try {
      events.admit(
          new Machine(
              Names.name("name", node.name()), backend, manager, node.cpus(), node.memoryMib()));
      return true;
    } catch (StatusRuntimeException refusal) {
      warnings.put(
          node.name(),
          "Node %s is not used: %s"
              .formatted(
                  ManagerException.quote(node.name()), refusal.getStatus().getDescription()));
      return false;
    }
  }

  private MergedReports.Opinion opinion(String name, ReportedNode node, Instant now) {
    if (node.vote() == ReportedNode.Vote.DOWN) {
      lastDown.put(name, now);
    }
    Instant fenceEnd = lastDown.getOrDefault(name, Instant.EPOCH).plus(settings.fenceTime());
    String drain =
        node.vote() != ReportedNode.Vote.DOWN && fenceEnd.isAfter(now)
            ? "Fenced until %s, as manager %s saw it fail"
                .formatted(fenceEnd.truncatedTo(ChronoUnit.SECONDS), manager)
            : settings.drainWhen().stream()
                .map(text -> MetricCondition.of(manager, text))
                .filter(one -> one.holds(node.metrics()))
                .findFirst()
                .map(one -> "Manager %s measures %s".formatted(manager, one.describe()))
                .orElse("");
    Stream<String> earned =
        settings.features().entrySet().stream()
            .filter(one -> MetricCondition.of(manager, one.getValue()).holds(node.metrics()))
            .map(Map.Entry::getKey);
    List<String> features =
        Stream.concat(node.features().stream(), earned)
            .filter(feature -> WORD.matcher(feature).matches())
            .toList();
    return new MergedReports.Opinion(
        node.vote(),
        "Manager %s says that it is %s"
            .formatted(manager, node.state().isEmpty() ? "in no state" : node.state()),
        drain,
        features,
        node.metrics());
  }

  private boolean isWanted(String node) {
    return wanted.isEmpty() || wanted.contains(node);
  }

  private static ExternalUse closed(String reason) {
    return new ExternalUse(0, 0, 0, 0, reason, List.of());
  }
}
