package dev.allot.nodes.core;

import dev.allot.api.internal.v1.LicenceReport;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.NodeSystem;
import dev.allot.api.v1.Topology;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.ExternalUse;
import dev.allot.nodes.spi.Machine;
import dev.allot.nodes.spi.Observation;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies what drivers report about their nodes: that one has appeared, answers, has fallen silent
 * or is gone.
 */
record Attachments(Inventory inventory, Reconciler reconciler, NodeCare care, LeaderClock clock)
    implements DriverEvents {
  private static final Logger LOG = LoggerFactory.getLogger(Attachments.class);

  @Override
  public void admit(Machine machine) {
    NodeEntry node = inventory.named(machine.name());
    Machine before = node.stored.machine();
    boolean same =
        before.backend().id().equals(machine.backend().id())
            && before.identity().equals(machine.identity());
    if (node.listed && !same) {
      requireVacant(node);
    }
    node.gone = false;
    node.spoolLost = false;
    inventory.list(node, care.returned(node.stored, machine));
  }

  /** Its runs are given up as at a timeout, since they may be alive and so must not start again. */
  @Override
  public void replaces(Machine machine) {
    inventory
        .find(machine.name())
        .filter(node -> node.driver == null && node.stored.verdict() == SilenceVerdict.NONE)
        .filter(node -> node.backend().id().equals(machine.backend().id()))
        .filter(node -> !node.stored.machine().identity().equals(machine.identity()))
        .ifPresent(
            node -> {
              node.spoolLost = true;
              inventory.update(
                  node, node.stored.judged(node.stored.drain(), SilenceVerdict.TIMED_OUT));
              reconciler.repair(node);
            });
  }

  /** A newcomer cannot know which runs were started, so it would start some again. */
  private void requireVacant(NodeEntry node) {
    if (node.driver != null) {
      throw ApiErrors.alreadyExists(
          "%s is attached already, with another spool. Stop one of the two agents."
              .formatted(node.name));
    }
    if (!reconciler.isSynced()) {
      throw ApiErrors.unavailable(
          "%s has a new spool, and must wait for the scheduler to say whether it has jobs."
              .formatted(node.name));
    }
    if (node.runs.keySet().stream().anyMatch(id -> node.scriptOf(id) != null)) {
      throw ApiErrors.alreadyExists(
          ("%s has jobs in another spool. Start its agent with that spool or, if it is gone, with"
                  + " --spool-lost. If those jobs are dead, fence the node.")
              .formatted(node.name));
    }
  }

  @Override
  public void attached(String name, Driver driver, List<RunReport> runs, String healthProblem) {
    NodeEntry node = inventory.listed(name);
    reset(node, driver);
    node.lastSeen = clock.now();
    node.runs.values().forEach(run -> run.delivered.remove(node));
    care.checked(node, healthProblem);
    runs.forEach(report -> reconciler.learn(node, report));
    reconciler.repair(node);
  }

  @Override
  public void heard(String name) {
    inventory.listed(name).lastSeen = clock.now();
  }

  @Override
  public void checked(String name, String problem) {
    NodeEntry node = inventory.listed(name);
    StoredNode before = node.stored;
    care.checked(node, problem);
    if (!node.stored.equals(before)) {
      reconciler.repair(node);
    }
  }

  @Override
  public void measured(String name, NodeSystem system) {
    NodeEntry node = inventory.listed(name);
    node.system =
        node.system == null || !system.getVersion().isEmpty()
            ? system
            : node.system.toBuilder().mergeFrom(system).build();
  }

  @Override
  public void unfit(String name, String cause) {
    NodeEntry node = inventory.listed(name);
    care.fault(node, cause);
    reconciler.repair(node);
  }

  @Override
  public void reported(String name, RunReport report) {
    NodeEntry node = inventory.listed(name);
    reconciler.learn(node, report);
    reconciler.repair(node);
  }

  @Override
  public void forgotten(String name, RunId id) {
    NodeEntry node = inventory.listed(name);
    node.present.remove(id);
    node.dropped.remove(id);
    reconciler.repair(node);
  }

  @Override
  public void silent(String name) {
    LOG.info("{} is not responding.", name);
    NodeEntry node = inventory.listed(name);
    reset(node, null);
    node.silentSince = clock.served();
    node.countedSince = clock.served();
    reconciler.repair(node);
  }

  @Override
  public void shared(String name, ExternalUse outside) {
    NodeEntry node = inventory.listed(name);
    node.outside = outside;
    reconciler.repair(node);
  }

  @Override
  public void gone(
      String
          name) { // An administrator may have deleted it already, and its driver has not been told.
    NodeEntry node = inventory.named(name);
    if (!node.listed) {
      inventory.forgetIfUnused(node);
      return;
    }
    reset(node, null);
    node.gone = true;
    inventory.update(node, node.stored.judged(node.stored.drain(), SilenceVerdict.FENCED));
    reconciler.repair(node);
  }

  @Override
  public Set<String> admittedBy(Backend backend) {
    return inventory
        .listedAfter("")
        .filter(node -> node.backend().id().equals(backend.id()))
        .map(node -> node.name)
        .collect(Collectors.toSet());
  }

  @Override
  public void connected(Topology topology) {
    if (inventory.discover(topology)) {
      reconciler.tellTopology();
    }
  }

  /** Deletes the nodes that are gone, once the scheduler has no runs on them. */
  void sweep() {
    if (reconciler.isSynced()) {
      for (NodeEntry node :
          inventory.all().stream().filter(one -> one.gone && one.runs.isEmpty()).toList()) {
        inventory.delete(node);
        reconciler.removed(node);
      }
    }
  }

  private static void reset(NodeEntry node, @Nullable Driver driver) {
    node.driver = driver;
    node.amongMany = false;
    node.rebootAt = NodeEntry.NOT_WAITING;
    node.present.clear();
    node.dropped.clear();
  }

  @Override
  public Optional<Backend> backendOf(String name) {
    return inventory.find(name).map(NodeEntry::backend);
  }

  @Override
  public void observed(String name, Observation observation) {
    inventory
        .find(name)
        .ifPresent(
            node -> {
              node.observation = observation;
              reconciler.repair(node);
            });
  }

  @Override
  public void licences(LicenceReport report) {
    reconciler.tellLicences(report);
  }
}
