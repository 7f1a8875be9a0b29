package dev.allot.engine.resources;

/**
 * What a job needs. A count of 0 was left open by its owner.
 *
 * @param nodes exactly this many; when open, as few as hold the rest
 * @param tasks in all; when open, {@code tasksPerNode} (or one) on each node
 * @param tasksPerNode the most on one node
 * @param cpusPerTask one when open
 */
public record Request(
    int nodes,
    int tasks,
    int tasksPerNode,
    int cpusPerTask,
    Memory memory,
    Gpus gpus,
    boolean exclusive) {

  /** An amount of memory. For each node or each CPU, 0 MiB means all that the node has. */
  public record Memory(Per per, long mib) {
    /** None is set aside. */
    public static final Memory UNSTATED = new Memory(Per.NOTHING, 0);

    /** What the amount is for. */
    public enum Per {
      NOTHING,
      NODE,
      CPU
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

  public int cpusForEachTask() {
    return Math.max(1, cpusPerTask);
  }

  public Request withMemory(Memory newMemory) {
    return new Request(nodes, tasks, tasksPerNode, cpusPerTask, newMemory, gpus, exclusive);
  }
}
