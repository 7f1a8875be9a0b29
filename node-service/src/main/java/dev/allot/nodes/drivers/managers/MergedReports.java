package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.LicenceReport;
import dev.allot.api.internal.v1.LicenceUse;
import dev.allot.nodes.drivers.managers.formats.ReportedNode;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.Observation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Merges what all managers report about each node and about licences. It is only used under the
 * core's lock.
 */
final class MergedReports {
  /** What one manager says of a node, with the conditions of its settings applied. */
  record Opinion(
      ReportedNode.Vote vote,
      String reason,
      String drain,
      List<String> features,
      Map<String, Double> metrics) {}

  private final boolean optimistic;
  private final SortedMap<String, Map<String, Opinion>> opinions = new TreeMap<>();
  private final SortedMap<String, List<LicenceUse>> licences = new TreeMap<>();

  MergedReports(boolean optimistic) {
    this.optimistic = optimistic;
  }

  void post(String manager, Map<String, Opinion> said, DriverEvents events) {
    Set<String> nodes = new HashSet<>(said.keySet());
    nodes.addAll(opinions.getOrDefault(manager, Map.of()).keySet());
    opinions.put(manager, said);
    nodes.forEach(
        node ->
            events.observed(
                node,
                merged(
                    node,
                    events
                        .backendOf(node)
                        .filter(one -> one.kind().equals(ManagerDriver.KIND))
                        .isEmpty())));
  }

  void postLicences(String manager, List<LicenceUse> features, DriverEvents events) {
    licences.put(manager, features);
    events.licences(
        LicenceReport.newBuilder()
            .addAllFeatures(licences.values().stream().flatMap(List::stream).toList())
            .build());
  }

  /** A backend that is not a manager counts as one more vote that its node is up. */
  private Observation merged(String node, boolean isOwn) {
    List<Opinion> all =
        opinions.values().stream().map(said -> said.get(node)).filter(Objects::nonNull).toList();
    boolean someUp = isOwn || all.stream().anyMatch(one -> one.vote == ReportedNode.Vote.UP);
    Stream<String> states =
        all.stream()
            .filter(
                one ->
                    one.vote == ReportedNode.Vote.NONE
                        ? !someUp
                        : one.vote != ReportedNode.Vote.UP && !(optimistic && someUp))
            .map(Opinion::reason);
    Map<String, Double> metrics = new TreeMap<>();
    all.forEach(one -> metrics.putAll(one.metrics));
    return new Observation(
        Stream.concat(all.stream().map(Opinion::drain).filter(drain -> !drain.isEmpty()), states)
            .findFirst()
            .orElse(""),
        all.stream().flatMap(one -> one.features.stream()).distinct().toList(),
        metrics);
  }
}
