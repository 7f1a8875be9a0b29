package dev.allot.engine.model.resources;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * What a job needs. A count of 0 was left open by its owner.
 *
 * @param nodes at least this many; when open, as few as hold the rest
 * @param maxNodes as many more as are free, up to this; when open, none
 * @param tasks in all; when open, {@code tasksPerNode} (or one) on each node
 * @param tasksPerNode the most on one node
 * @param cpusPerTask one when open
 * @param onEachNode generic resources and, where its GPUs are of several types, how many of each
 * @param fewestNodes whether it takes the fewest nodes of its range that hold it, and not the most
 */
@RecordBuilder
public record Request(
    int nodes,
    int maxNodes,
    int tasks,
    int tasksPerNode,
    int cpusPerTask,
    Memory memory,
    Gpus gpus,
    boolean exclusive,
    Resources licences,
    Constraints constraints,
    Cpus cpus,
    Resources onEachNode,
    boolean fewestNodes)
    implements RequestBuilder.With {

  /**
   * How the CPUs held on a node differ from what its tasks need.
   *
   * @param perNode at least this many
   * @param perGpu at least this many for each GPU there
   * @param overcommit whether all its tasks share the CPUs of one
   */
  public record Cpus(int perNode, int perGpu, boolean overcommit) {
    public static final Cpus BY_TASKS = new Cpus(0, 0, false);
  }

  /** An amount of memory. For each node, CPU or GPU, 0 MiB means all that the node has. */
  public record Memory(Per per, long mib) {
    /** The job gets the same part of a node's memory as of its CPUs. */
    public static final Memory UNSTATED = new Memory(Per.NOTHING, 0);

    /** What the amount is for. */
    public enum Per {
      NOTHING,
      /** What NOTHING becomes in a partition that sets no memory aside for such jobs. */
      UNBOOKED,
      NODE,
      CPU,
      GPU
    }
  }

  /** A number of GPUs of one type, or of any if the type is empty. */
  public record Gpus(Scope per, int count, String type) {
    public static final Gpus NONE = new Gpus(Scope.NODE, 0, "");

    /** What the count is for. */
    public enum Scope {
      NODE,
      TASK,
      JOB
    }
  }

  /** This many tasks of one CPU, anywhere. */
  public static Request ofTasks(int tasks) {
    return new Request(
        0,
        0,
        tasks,
        0,
        0,
        Memory.UNSTATED,
        Gpus.NONE,
        false,
        Resources.NONE,
        Constraints.NONE,
        Cpus.BY_TASKS,
        Resources.NONE,
        false);
  }

  /** This many whole nodes, anywhere. */
  public static Request ofNodes(int nodes) {
    return ofTasks(0).withNodes(nodes).withExclusive(true);
  }

  public int cpusForEachTask() {
    return Math.max(1, cpusPerTask);
  }

  /** The fewest nodes that the job can have, however large they are. */
  public long leastNodes() {
    int forTasks = tasksPerNode > 0 ? Math.ceilDiv(tasks, tasksPerNode) : 0;
    int required = choosesAmongListed() ? 0 : constraints.listed().size();
    return Math.max(
        Math.max(Math.max(1, nodes), constraints.features().countedNodes()),
        Math.max(forTasks, required));
  }

  /** The fewest tasks that the job can have. */
  public long leastTasks() {
    return tasks > 0 ? tasks : leastNodes() * Math.max(1, tasksPerNode);
  }

  /** The fewest CPUs that the job can hold. */
  public long leastCpus() {
    long leastNodes = leastNodes();
    long ofTasks =
        (cpus.overcommit() ? leastNodes : Math.min(leastTasks(), Integer.MAX_VALUE))
            * cpusForEachTask();
    long ofGpus = Math.min(leastGpus(), Integer.MAX_VALUE) * cpus.perGpu();
    return Math.max(ofTasks, Math.max(ofGpus, leastNodes * cpus.perNode()));
  }

  /** The fewest GPUs that the job can hold. */
  public long leastGpus() {
    return gpus.count()
        * switch (gpus.per()) {
          case NODE -> leastNodes();
          case TASK -> Math.min(leastTasks(), Integer.MAX_VALUE);
          case JOB -> 1;
        };
  }

  /** Whether a list of nodes longer than the job can use is a choice, and not a requirement. */
  public boolean choosesAmongListed() {
    int most = nodes > 0 ? Math.max(nodes, maxNodes) : tasks;
    return most > 0 && constraints.listed().size() > most;
  }

  public Request withNodes(int least, int most) {
    return with().nodes(least).maxNodes(most).build();
  }
}
