package dev.allot.engine;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.cluster.Slot;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.placement.Placement;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** Fills in a job's defaults, and refuses a job that could never start. */
final class Admission {
  private static final int REMEMBERED_SHAPES = 10_000;

  private record Shape(String partition, Request request) {}

  private final Cluster cluster;

  /** Requests known to fit the cluster as it is, so that a flood of like jobs is checked once. */
  private final Set<Shape> fitting = new HashSet<>();

  private long fittingClusterShape;
  private boolean inventoryKnown;

  Admission(Cluster cluster) {
    this.cluster = cluster;
  }

  void inventoryArrived() {
    inventoryKnown = true;
  }

  JobSpec admit(JobSpec asked) {
    Partition partition = partition(asked.partition());
    Request request = asked.request();
    checkCounts(request);
    if (request.memory().equals(Request.Memory.UNSTATED)
        && partition.defaultMemoryPerCpuMib() > 0) {
      request =
          request.withMemory(
              new Request.Memory(Request.Memory.Per.CPU, partition.defaultMemoryPerCpuMib()));
    }
    long limit = limit(partition, asked.limitSeconds());
    checkFit(partition, request);
    return asked.settled(partition.name(), request, limit);
  }

  /** The time limit that a job gets in a partition. */
  long limit(Partition partition, long askedSeconds) {
    if (askedSeconds == JobSpec.DEFAULT_LIMIT) {
      return partition.defaultSeconds() > 0 ? partition.defaultSeconds() : partition.maxSeconds();
    }
    if (!partition.allows(askedSeconds)) {
      throw Refusal.invalid(
          "timeLimit",
          "partition %s allows at most %s. Ask for less time, or use another partition."
              .formatted(partition.name(), clock(partition.maxSeconds())));
    }
    return askedSeconds;
  }

  Partition partition(String name) {
    SortedMap<String, Partition> all = cluster.partitions();
    Partition found =
        name.isEmpty()
            ? all.values().stream().filter(Partition::isDefault).findFirst().orElse(null)
            : all.get(name);
    if (found == null) {
      throw Refusal.invalid(
          "partition",
          (name.isEmpty()
                  ? "there is no default partition."
                  : "there is no partition " + name + ".")
              + (all.isEmpty()
                  ? " An administrator must create one."
                  : " Name one of: " + String.join(", ", all.keySet()) + "."));
    }
    return found;
  }

  private static void checkCounts(Request request) {
    if (request.tasks() > 0 && request.tasks() < request.nodes()) {
      throw Refusal.invalid(
          "resources.tasks",
          "%d tasks cannot use %d nodes. Ask for at least one task for each node."
              .formatted(request.tasks(), request.nodes()));
    }
    long room = (long) request.nodes() * request.tasksPerNode();
    if (room > 0 && request.tasks() > room) {
      throw Refusal.invalid(
          "resources.tasks",
          "%d nodes with %d tasks each cannot hold %d tasks. Leave out one of the three counts."
              .formatted(request.nodes(), request.tasksPerNode(), request.tasks()));
    }
    Request.Gpus gpus = request.gpus();
    if (gpus.per() == Request.Gpus.Scope.JOB && gpus.count() < request.nodes()) {
      throw Refusal.invalid(
          "resources.gpus",
          "%d GPUs cannot be spread over %d nodes. Ask for at least one for each node."
              .formatted(gpus.count(), request.nodes()));
    }
  }

  private void checkFit(Partition partition, Request request) {
    if (!inventoryKnown) {
      throw new Refusal(
          Outcome.Kind.NOT_READY,
          "The scheduler has not yet heard from the node service. Try again shortly.");
    }
    if (fittingClusterShape != cluster.shape() || fitting.size() >= REMEMBERED_SHAPES) {
      fitting.clear();
      fittingClusterShape = cluster.shape();
    }
    Shape shape = new Shape(partition.name(), request);
    if (fitting.contains(shape)) {
      return;
    }
    List<Slot> members = cluster.members(partition);
    if (members.isEmpty()) {
      throw new Refusal(
          Outcome.Kind.WRONG_STATE,
          "Partition %s has no nodes. Use another, or have an administrator start an agent."
              .formatted(partition.name()));
    }
    Optional<Placement.Shortfall> lack = Placer.lackWhenIdle(request, members);
    if (lack.isPresent()) {
      throw Refusal.invalid(
          field(lack.get().what(), request),
          "partition %s could never run this job: it %s. Ask for less, or use another partition."
              .formatted(partition.name(), lack.get().describe()));
    }
    fitting.add(shape);
  }

  private static String field(String lacking, Request request) {
    return "resources."
        + switch (lacking) {
          case Resources.CPU -> request.cpusPerTask() > 1 ? "cpusPerTask" : "tasksPerNode";
          case Resources.MEMORY ->
              request.memory().per() == Request.Memory.Per.CPU
                  ? "memoryPerCpuMib"
                  : "memoryPerNodeMib";
          case Placement.Shortfall.NODES, Placement.Shortfall.TASKS -> lacking;
          default -> "gpus";
        };
  }

  private static String clock(long seconds) {
    return String.format(
        Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
}
