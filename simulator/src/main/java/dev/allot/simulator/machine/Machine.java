package dev.allot.simulator.machine;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.simulator.workload.JobDetails;
import dev.allot.simulator.workload.LoggedJob;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The machine on which a log is replayed: a pool of processors, equal nodes in a network, or a
 * site's own.
 */
public sealed interface Machine {
  int processors();

  String description();

  List<Node> nodes();

  Topology topology();

  Request request(LoggedJob job);

  /** The name of what {@link #spread} counts; empty if nothing. */
  String spreadName();

  double spread(List<NodeAllocation> parts);

  /** Processors of which any will do, which is how published results on logs are obtained. */
  record Pool(int processors) implements Machine {
    @Override
    public String description() {
      return String.format(Locale.ROOT, "%,d processors", processors);
    }

    @Override
    public List<Node> nodes() {
      return List.of(new Node("pool", Resources.of(processors, 0), List.of(), Set.of(), 0, true));
    }

    @Override
    public Topology topology() {
      return Topology.FLAT;
    }

    @Override
    public Request request(LoggedJob job) {
      return Request.ofTasks(job.processors());
    }

    @Override
    public String spreadName() {
      return "";
    }

    @Override
    public double spread(List<NodeAllocation> parts) {
      return 0;
    }
  }

  /** A site's own nodes, on which a job needs the nodes, memory and GPUs that the log gives. */
  record Site(List<Node> nodes, Topology topology) implements Machine {
    @Override
    public int processors() {
      return Ints.saturatedCast(total(Resources.CPU));
    }

    @Override
    public String description() {
      long gpus = total(Resources.GPU);
      return String.format(
          Locale.ROOT,
          "%,d node%s with %,d processors%s",
          nodes.size(),
          nodes.size() == 1 ? "" : "s",
          processors(),
          gpus == 0
              ? ""
              : String.format(Locale.ROOT, " and %,d GPU%s", gpus, gpus == 1 ? "" : "s"));
    }

    @Override
    public Request request(LoggedJob job) {
      JobDetails details = job.details();
      return Request.ofTasks(job.processors())
          .with()
          .nodes(details.nodes())
          .memory(details.memory())
          .gpus(details.gpus())
          .build();
    }

    @Override
    public String spreadName() {
      return "";
    }

    @Override
    public double spread(List<NodeAllocation> parts) {
      return 0;
    }

    private long total(String resource) {
      return nodes.stream().mapToLong(node -> node.capacity().get(resource)).sum();
    }
  }

  /** Equal nodes in a network. A job takes whole nodes. */
  final class Network implements Machine {
    private final Topology topology;
    private final String shape;
    private final List<String> names;
    private final int perNode;
    private final Layout layout;
    private final Map<String, Integer> places = new HashMap<>();

    /** The names of a grid's nodes are in its own order. */
    public Network(Topology topology, String shape, List<String> names, int perNode) {
      this.topology = topology;
      this.shape = shape;
      this.names = names;
      this.perNode = perNode;
      this.layout = Layout.of(topology, names);
      names.forEach(name -> places.put(name, places.size()));
    }

    @Override
    public int processors() {
      return names.size() * perNode;
    }

    @Override
    public String description() {
      return String.format(
          Locale.ROOT,
          "%s: %,d nodes of %d processor%s",
          shape,
          names.size(),
          perNode,
          perNode == 1 ? "" : "s");
    }

    @Override
    public List<Node> nodes() {
      return names.stream()
          .map(name -> new Node(name, Resources.of(perNode, 0), List.of(), Set.of(), 0, true))
          .toList();
    }

    @Override
    public Topology topology() {
      return topology;
    }

    @Override
    public Request request(LoggedJob job) {
      return Request.ofNodes(Math.ceilDiv(job.processors(), perNode));
    }

    @Override
    public String spreadName() {
      return topology instanceof Topology.Grid
          ? "hops"
          : topology instanceof Topology.Blocks ? "blocks" : "switches";
    }

    /**
     * On a grid, the mean hops between two of the nodes; otherwise the leaves that they are under.
     */
    @Override
    public double spread(List<NodeAllocation> parts) {
      List<String> nodes = parts.stream().map(NodeAllocation::node).toList();
      return topology instanceof Topology.Grid grid
          ? meanHops(grid, nodes)
          : layout.switchesOver(nodes).getFirst();
    }

    /** Hops add up axis by axis, so counts at each coordinate stand in for all pairs of nodes. */
    private double meanHops(Topology.Grid grid, List<String> nodes) {
      List<int[]> points =
          nodes.stream().map(node -> grid.coordinates(requireNonNull(places.get(node)))).toList();
      double hops = 0;
      for (int axis = 0; axis < grid.sizes().size(); axis++) {
        int size = grid.sizes().get(axis);
        long[] counts = new long[size];
        for (int[] point : points) {
          counts[point[axis]]++;
        }
        for (int low = 0; low < size; low++) {
          for (int high = low + 1; high < size && counts[low] > 0; high++) {
            hops +=
                (double) counts[low]
                    * counts[high]
                    * (grid.wraps() ? Math.min(high - low, size - high + low) : high - low);
          }
        }
      }
      return nodes.size() < 2 ? 0 : hops / (nodes.size() * (nodes.size() - 1.0) / 2);
    }
  }
}
