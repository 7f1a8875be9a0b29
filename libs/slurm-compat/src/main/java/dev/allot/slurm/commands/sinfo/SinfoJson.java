package dev.allot.slurm.commands.sinfo;

import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeSystem;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.json.ClusterJson;
import dev.allot.slurm.json.JsonRecord;
import dev.allot.slurm.options.ThisCluster;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One row of sinfo as JSON. */
final class SinfoJson {
  private SinfoJson() {}

  static JsonRecord of(SinfoField.Row row, List<Node> all) {
    Node first = row.node();
    List<String> names = row.nodes().stream().map(Node::getName).toList();
    JsonRecord json =
        new JsonRecord()
            .set("node.state", names.isEmpty() ? List.of() : ClusterJson.state(first))
            .set("nodes.nodes", names)
            .set("nodes.hostnames", names)
            .set("nodes.addresses", names);
    split(json, "nodes", SinfoField.byLetter("F").orElseThrow().text(row));
    split(json, "cpus", SinfoField.byLetter("C").orElseThrow().text(row));
    range(json, "cpus", row, node -> node.getCapacity().getCpus());
    range(json, "cpus.load", row, node -> Math.round(node.getSystem().getCpuLoad() * 100));
    range(json, "sockets", row, node -> NodeFacts.shape(node).get(0));
    range(json, "cores", row, node -> NodeFacts.shape(node).get(1));
    range(json, "threads", row, node -> NodeFacts.shape(node).get(2));
    range(json, "disk", row, _ -> 0);
    range(json, "memory", row, node -> node.getCapacity().getMemoryMib());
    range(json, "weight", row, node -> Math.max(1, node.getWeight()));
    LongSummaryStatistics free =
        row.nodes().stream()
            .map(Node::getSystem)
            .filter(NodeSystem::hasFreeMemoryMib)
            .mapToLong(NodeSystem::getFreeMemoryMib)
            .summaryStatistics();
    String features = String.join(",", first.getFeaturesList());
    return json.number("memory.free.minimum", free.getCount() > 0, free.getMin())
        .number("memory.free.maximum", free.getCount() > 0, free.getMax())
        .set("memory.allocated", row.sum(_ -> true, node -> node.getAllocated().getMemoryMib()))
        .set("features.total", features)
        .set("features.active", features)
        .set("gres.total", ClusterJson.gres(first))
        .set(
            "gres.used",
            ClusterJson.gres(first).isEmpty()
                ? ""
                : SinfoField.byName("GresUsed").orElseThrow().text(row))
        .set("cluster", ThisCluster.NAME)
        .set("comment", first.getComment())
        .set("reservation", first.getReservation())
        .set("reason.description", first.getReason())
        .set("reason.time", first.getDrain().getTime().getSeconds())
        .set("reason.user", first.getDrain().getUser())
        .set("partition", ClusterJson.partition(row.partition(), all));
  }

  private static void split(JsonRecord json, String name, String counts) {
    Iterator<String> parts = List.of("allocated", "idle", "other", "total").iterator();
    Stream.of(counts.split("/", -1))
        .forEach(count -> json.set(name + "." + parts.next(), Long.parseLong(count)));
  }

  private static void range(
      JsonRecord json, String name, SinfoField.Row row, ToLongFunction<Node> amount) {
    json.set(name + ".minimum", row.nodes().stream().mapToLong(amount).min().orElse(0))
        .set(name + ".maximum", row.nodes().stream().mapToLong(amount).max().orElse(0));
  }
}
