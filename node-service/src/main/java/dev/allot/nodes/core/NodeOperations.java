package dev.allot.nodes.core;

import com.google.protobuf.FieldMask;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.Inspection;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.Drain;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.StepAccess;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.UpdateMasks;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.GenericResources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out users' and operators' requests about nodes, such as to list, drain or delete them. A
 * refusal is thrown as an API error.
 */
public final class NodeOperations {
  private static final int MAX_REASON_CHARACTERS = 1024;
  private static final int MAX_FEATURES = 256;

  private final Inventory inventory;
  private final Reconciler reconciler;
  private final LeaderClock clock;

  NodeOperations(Inventory inventory, Reconciler reconciler, LeaderClock clock) {
    this.inventory = inventory;
    this.reconciler = reconciler;
    this.clock = clock;
  }

  public Node get(String name) {
    return NodeViews.view(find(name));
  }

  /** The nodes whose names follow one, which may be empty. */
  public List<Node> list(String after, int most) {
    requireScheduler(reconciler.wasEverSynced());
    return inventory.listedAfter(after).limit(most).map(NodeViews::view).toList();
  }

  public StepAccess stepAccess(long job, String user) {
    requireScheduler(reconciler.wasEverSynced());
    return reconciler
        .portOf(job, user)
        .map(
            port ->
                StepAccess.newBuilder()
                    .setAddress(port.getAddress())
                    .setCredential(port.getCredential())
                    .build())
        .orElseThrow(() -> ApiErrors.notFound("You have no running job " + job + "."));
  }

  public long count(NodeState state) {
    return inventory.listedAfter("").filter(node -> NodeViews.state(node) == state).count();
  }

  /** The sum over all nodes of a part of what they have for jobs, or of what jobs hold. */
  public long sum(boolean held, ToLongFunction<Quantities> part) {
    return inventory
        .listedAfter("")
        .map(held ? NodeViews::allocated : NodeViews::capacity)
        .mapToLong(part)
        .sum();
  }

  public Node update(Node given, FieldMask mask) {
    List<String> paths =
        UpdateMasks.paths(
            mask, given, "name", List.of("features", "weight", "generic_resources", "comment"));
    NodeEntry node = find(given.getName());
    Node.Builder changed = UpdateMasks.merge(paths, given, NodeViews.view(node).toBuilder());
    if (changed.getWeight() < 0) {
      throw ApiErrors.invalid("node.weight", "is negative. Give 0 or more.");
    }
    if (changed.getFeaturesCount() > MAX_FEATURES) {
      throw ApiErrors.invalid("node.features", "has over 256 names. Give fewer.");
    }

    List<String> features =
        changed.getFeaturesList().stream()
            .filter(name -> !node.backend().features().contains(name))
            .map(name -> Names.name("node.features", name))
            .distinct()
            .toList();
    inventory.update(
        node,
        node.stored.described(
            new StoredNode.Description(
                features,
                changed.getWeight(),
                genericResources(changed.getGenericResourcesMap()),
                Names.text("node.comment", changed.getComment(), MAX_REASON_CHARACTERS))));
    reconciler.repair(node);
    return NodeViews.view(node);
  }

  private static Map<String, Long> genericResources(Map<String, Long> given) {
    try {
      return Map.copyOf(GenericResources.checked(given));
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("node.genericResources", String.valueOf(e.getMessage()));
    }
  }

  public Set<String> names() {
    return inventory.listedAfter("").map(node -> node.name).collect(Collectors.toSet());
  }

  public Topology topology() {
    return inventory.topology();
  }

  /** The topology must have been checked. */
  public void setTopology(Topology topology) {
    inventory.setTopology(topology);
    reconciler.tellTopology();
  }

  public Node drain(String name, String reason, String user) {
    return drain(name, drainOf(reason, user));
  }

  /** Drains a node, and ends its jobs as if it had failed. */
  public Node setDown(String name, String reason, String user) {
    return drain(name, drainOf(reason, user).toBuilder().setDown(true).build());
  }

  private Node drain(String name, Drain drain) {
    NodeEntry node = find(name);
    return change(node, drain, node.stored.verdict());
  }

  public Node reboot(String name, String reason, String user) {
    Drain drain = drainOf(reason, user).toBuilder().setReboot(true).build();
    NodeEntry node = find(name);
    if (node.stored.machine().boot().isEmpty()) {
      throw ApiErrors.precondition(
          name + " cannot restart itself. Only an agent with --reboot-program can.");
    }
    node.rebootAt = NodeEntry.NOT_WAITING;
    return change(node, drain, node.stored.verdict());
  }

  public Node resume(String name) {
    NodeEntry node = find(name);
    return change(node, null, node.stored.verdict());
  }

  public Node fence(String name, String reason, String user) {
    Drain drain = drainOf(reason, user);
    NodeEntry node = find(name);
    if (node.driver != null) {
      throw ApiErrors.precondition(
          name + " is answering, so it is not dead. Drain it, and cancel or requeue its jobs.");
    }
    return change(node, drain, SilenceVerdict.FENCED);
  }

  public void delete(String name) {
    requireScheduler(reconciler.isSynced());
    NodeEntry node = find(name);
    if (node.driver != null) {
      throw ApiErrors.precondition(
          name + " is answering. Stop its agent, or take it out of its own manager, first.");
    }
    if (!node.runs.isEmpty()) {
      throw ApiErrors.precondition(name + " still has jobs. If it is dead, fence it first.");
    }
    inventory.delete(node);
    reconciler.removed(node);
  }

  /** Asks a node to send a file. */
  public void openOutput(OpenOutput order) {
    NodeEntry node = inventory.listed(order.getQuery().getNode());
    Driver driver = node.driver;
    if (driver == null) {
      throw ApiErrors.unavailable(
          "The output is read on %s, which is not responding. Try again when it is back."
              .formatted(node.name));
    }
    if (!node.backend().has(Backend.Trait.SENDS_FILES)) {
      throw ApiErrors.precondition(
          "The driver of %s cannot read files. Open the output file itself.".formatted(node.name));
    }
    driver.openOutput(order);
  }

  private NodeEntry find(String name) {
    requireScheduler(reconciler.wasEverSynced());
    return inventory.listed(name);
  }

  /** Without the scheduler's word, a busy node would pass for an idle one. */
  private static void requireScheduler(boolean heard) {
    if (!heard) {
      throw ApiErrors.unavailable(
          "The node service is waiting for the scheduler. Try again shortly.");
    }
  }

  private Drain drainOf(String reason, String user) {
    if (reason.isBlank()) {
      throw ApiErrors.invalid("reason", "is missing. Say why the node is taken out of service.");
    }
    return Drain.newBuilder()
        .setReason(Names.text("reason", reason.strip(), MAX_REASON_CHARACTERS))
        .setUser(user)
        .setTime(LeaderClock.timestamp(clock.now()))
        .build();
  }

  private Node change(NodeEntry node, @Nullable Drain drain, SilenceVerdict verdict) {
    inventory.update(node, node.stored.judged(drain, verdict));
    reconciler.repair(node);
    return NodeViews.view(node);
  }

  /** The nodes that fell silent among many, and so never time out. */
  public long countCutOff() {
    return inventory
        .listedAfter("")
        .filter(node -> node.amongMany && node.stored.verdict() == SilenceVerdict.NONE)
        .count();
  }

  /** An inspection in the parts that are answered separately. */
  public Stream<Inspection> split(Inspection whole) {
    return inventory
            .find(whole.getNode())
            .filter(node -> node.backend().has(Backend.Trait.AGENT_FOR_EACH_RUN))
            .isEmpty()
        ? Stream.of(whole)
        : whole.getRunsList().stream()
            .map(run -> whole.toBuilder().clearRuns().addRuns(run).build());
  }

  /** Passes an inspection on, and says whether its node is there to answer. */
  public boolean inspect(Inspect order) {
    Optional<Driver> driver =
        inventory
            .find(order.getInspection().getNode())
            .filter(node -> node.backend().can(Capability.CAPABILITY_STEPS))
            .map(node -> node.driver);
    driver.ifPresent(present -> present.inspect(order));
    return driver.isPresent();
  }
}
