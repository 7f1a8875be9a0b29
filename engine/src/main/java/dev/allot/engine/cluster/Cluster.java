package dev.allot.engine.cluster;

import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and licences, and how much of them is booked over time. Between passes, only running
 * jobs have bookings. During a pass, planned starts have them too.
 */
public final class Cluster implements JobIndex {
  private final SortedMap<String, BookedNode> known;

  /** Also has nodes that runs hold but the node service has not described, or has removed. */
  private final Map<String, BookedNode> bookedNodes = new HashMap<>();

  private final NodeIndex nodeIndex = new NodeIndex();
  private final Timeline licences = new Timeline();
  private final Quotas quotas = new Quotas();
  private final SortedTimes begins = new SortedTimes();
  private final SortedTimes ends = new SortedTimes();
  private Topology topology = Topology.FLAT;
  private @Nullable Layout layout;
  private @Nullable List<Node> nodes;
  private @Nullable List<Backend> backends;
  private Map<String, Long> seatsLeft = Map.of();
  private long version;
  private long spareCpus;
  private long releases;

  public Cluster(Comparator<String> nodeOrder) {
    this.known = new TreeMap<>(nodeOrder);
  }

  /** Changes whenever a node or the topology does. */
  public long version() {
    return version;
  }

  /** In the order of their names. */
  public Collection<BookedNode> bookedNodes() {
    return known.values();
  }

  public Optional<BookedNode> find(String name) {
    return Optional.ofNullable(known.get(name));
  }

  /** The backend of the node that runs a job's script, if that node is known. */
  public Optional<Backend> backendOf(Run run) {
    return find(run.parts().getFirst().node()).map(first -> first.node().backend());
  }

  /** The backends that the nodes have. */
  public List<Backend> backends() {
    if (backends == null) {
      backends = known.values().stream().map(one -> one.node().backend()).distinct().toList();
    }
    return backends;
  }

  /** Immutable. */
  public List<Node> nodes() {
    if (nodes == null) {
      nodes = known.values().stream().map(BookedNode::node).toList();
    }
    return nodes;
  }

  public NodeIndex nodeIndex() {
    return nodeIndex;
  }

  public Quotas quotas() {
    return quotas;
  }

  public Topology topology() {
    return topology;
  }

  public Layout layout() {
    if (layout == null) {
      layout = Layout.of(topology, List.copyOf(known.keySet()));
      int rank = 0;
      for (BookedNode bookedNode : known.values()) {
        bookedNode.setRank(rank++);
      }
    }
    return layout;
  }

  /** No job that needs more CPUs than this can start now. */
  public long spareCpus() {
    return spareCpus;
  }

  /** When the bookings for the future begin. */
  public SortedTimes begins() {
    return begins;
  }

  /** When all bookings end. */
  public SortedTimes ends() {
    return ends;
  }

  public Resources licencesInUse(Window window) {
    return licences.peak(window);
  }

  /** What licence servers leave for jobs, by the features' names in lower case. Immutable. */
  public Map<String, Long> seatsLeft() {
    return seatsLeft;
  }

  public void setSeatsLeft(Map<String, Long> left) {
    seatsLeft = Map.copyOf(left);
  }

  /** Of the licences that the site has, those that their servers do not leave for jobs. */
  public static Resources withheld(Resources owned, Map<String, Long> seatsLeft) {
    Resources withheld = Resources.NONE;
    for (String name : owned.names()) {
      withheld =
          withheld.plus(
              name,
              Math.max(
                  0,
                  owned.get(name)
                      - seatsLeft.getOrDefault(name.toLowerCase(Locale.ROOT), Long.MAX_VALUE)));
    }
    return withheld;
  }

  public void setTopology(Topology newTopology) {
    if (!topology.equals(newTopology)) {
      topology = newTopology;
      changed(true);
    }
  }

  public void putNode(Node node) {
    // A new version has every waiting job's nodes worked out afresh.
    if (find(node.name()).filter(old -> old.node().equals(node)).isPresent()) {
      return;
    }
    BookedNode bookedNode = bookedNode(node.name());
    spareCpus -= spareOn(bookedNode);
    bookedNode.describe(node);
    spareCpus += spareOn(bookedNode);
    changed(known.put(node.name(), bookedNode) == null);
  }

  public void removeNode(String name) {
    BookedNode bookedNode = known.remove(name);
    if (bookedNode != null) {
      spareCpus -= spareOn(bookedNode);
      bookedNode.describe(absent(name));
      forgetIfUnused(bookedNode);
      changed(true);
    }
  }

  /** Makes these the only nodes. */
  public void replaceNodes(List<Node> all) {
    SortedSet<String> gone = new TreeSet<>(known.keySet());
    for (Node node : all) {
      putNode(node);
      gone.remove(node.name());
    }
    gone.forEach(this::removeNode);
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    List<Booking> old = before == null ? List.of() : Booking.of(before);
    List<Booking> present = Booking.of(after);
    if (!old.equals(present)) {
      old.forEach(this::unbook);
      present.forEach(this::book);
      quotas.change(before, after);
    }
  }

  public void book(Booking booking) {
    change(booking, 1);
  }

  /** How many bookings have been undone. While this stays, room can only shrink. */
  public long releases() {
    return releases;
  }

  public void unbook(Booking booking) {
    releases++;
    change(booking, -1);
  }

  private void change(Booking booking, int sign) {
    Window window = booking.window();
    for (NodeAllocation allocation : booking.parts()) {
      BookedNode bookedNode = bookedNode(allocation.node());
      spareCpus -= window.beginsNow() ? spareOn(bookedNode) : 0;
      bookedNode.change(window, allocation, sign);
      spareCpus += window.beginsNow() ? spareOn(bookedNode) : 0;
      forgetIfUnused(bookedNode);
    }
    licences.change(window, booking.licences(), sign);
    ends.change(window.toMillis(), sign);
    if (!window.beginsNow()) {
      begins.change(window.fromMillis(), sign);
    }
  }

  private static long spareOn(BookedNode bookedNode) {
    return bookedNode.node().available() ? Math.max(0, bookedNode.spareCpus()) : 0;
  }

  private BookedNode bookedNode(String name) {
    return bookedNodes.computeIfAbsent(name, _ -> new BookedNode(absent(name), nodeIndex));
  }

  private static Node absent(String name) {
    return new Node(name, Resources.NONE, List.of(), Set.of(), 0, false);
  }

  private void forgetIfUnused(BookedNode bookedNode) {
    if (bookedNode.isIdle()
        && !bookedNode.node().available()
        && !known.containsKey(bookedNode.node().name())) {
      bookedNodes.remove(bookedNode.node().name());
      nodeIndex.release(bookedNode.number());
    }
  }

  private void changed(boolean reshaped) {
    layout = reshaped ? null : layout;
    nodes = null;
    backends = null;
    version++;
  }
}
