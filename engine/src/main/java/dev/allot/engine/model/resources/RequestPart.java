package dev.allot.engine.model.resources;

import java.util.Set;
import java.util.function.Function;

/** A part of a request that an update can change by itself. */
public enum RequestPart {
  NODES,
  MAX_NODES,
  TASKS,
  TASKS_PER_NODE,
  CPUS_PER_TASK,
  MEMORY_PER_NODE,
  MEMORY_PER_CPU,
  MEMORY_PER_GPU,
  GPU_COUNT,
  GPU_TYPE,
  GPU_SCOPE,
  EXCLUSIVE,
  LICENCES,
  FEATURES,
  LISTED_NODES,
  EXCLUDED_NODES,
  SWITCHES,
  SWITCH_WAIT,
  CPUS_PER_NODE,
  CPUS_PER_GPU,
  OVERCOMMIT,
  GENERIC_RESOURCES,
  GPU_TYPES,
  FEWEST_NODES,
  SEGMENT;

  public static final Set<RequestPart> ALL = Set.of(values());

  /** The old request with these parts of the given one. */
  public static Request merge(Set<RequestPart> parts, Request given, Request old) {
    Function<RequestPart, Request> from = part -> parts.contains(part) ? given : old;
    int gpus = from.apply(GPU_COUNT).gpus().count();
    int switches = from.apply(SWITCHES).constraints().switches();
    Request waitFrom = old.constraints().switches() == 0 ? given : from.apply(SWITCH_WAIT);
    return new Request(
        from.apply(NODES).nodes(),
        from.apply(MAX_NODES).maxNodes(),
        from.apply(TASKS).tasks(),
        from.apply(TASKS_PER_NODE).tasksPerNode(),
        from.apply(CPUS_PER_TASK).cpusPerTask(),
        names(parts, given.memory())
            ? given.memory()
            : names(parts, old.memory()) ? Request.Memory.UNSTATED : old.memory(),
        gpus == 0
            ? Request.Gpus.NONE
            : new Request.Gpus(
                from.apply(GPU_SCOPE).gpus().per(), gpus, from.apply(GPU_TYPE).gpus().type()),
        from.apply(EXCLUSIVE).exclusive(),
        from.apply(LICENCES).licences(),
        new Constraints(
            from.apply(FEATURES).constraints().features(),
            from.apply(LISTED_NODES).constraints().listed(),
            from.apply(EXCLUDED_NODES).constraints().excluded(),
            switches,
            switches == 0 ? 0 : waitFrom.constraints().switchWaitSeconds(),
            from.apply(SEGMENT).constraints().segment()),
        new Request.Cpus(
            from.apply(CPUS_PER_NODE).cpus().perNode(),
            from.apply(CPUS_PER_GPU).cpus().perGpu(),
            from.apply(OVERCOMMIT).cpus().overcommit()),
        from.apply(GENERIC_RESOURCES)
            .onEachNode()
            .only(Resources.GENERIC)
            .plus(
                gpus == 0
                    ? Resources.NONE
                    : from.apply(GPU_TYPES).onEachNode().only(Resources.GPU)),
        from.apply(FEWEST_NODES).fewestNodes());
  }

  private static boolean names(Set<RequestPart> parts, Request.Memory memory) {
    return switch (memory.per()) {
      case NODE -> parts.contains(MEMORY_PER_NODE);
      case CPU -> parts.contains(MEMORY_PER_CPU);
      case GPU -> parts.contains(MEMORY_PER_GPU);
      case NOTHING, UNBOOKED -> false;
    };
  }
}
