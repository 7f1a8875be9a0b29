package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.RequestPart;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.platform.rpc.fields.UpdateMasks;
import dev.allot.scheduler.mapping.DependencyMessages;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads an update request. */
final class JobUpdates {
  private static final Map<String, Event.Field> FIELDS =
      ImmutableMap.<String, Event.Field>builder()
          .put("name", Event.Field.NAME)
          .put("comment", Event.Field.COMMENT)
          .put("time_limit", Event.Field.LIMIT)
          .put("partition", Event.Field.PARTITIONS)
          .put("account", Event.Field.ACCOUNT)
          .put("resources", Event.Field.REQUEST)
          .put("qos", Event.Field.QOS)
          .put("reservation", Event.Field.RESERVATION)
          .put("nice", Event.Field.NICE)
          .put("begin_time", Event.Field.BEGIN)
          .put("deadline", Event.Field.DEADLINE)
          .put("min_time", Event.Field.MIN_TIME)
          .put("dependency", Event.Field.DEPENDENCIES)
          .put("array", Event.Field.THROTTLE)
          .buildOrThrow();

  /** By the path that an update mask gives it. */
  private static final Map<String, RequestPart> PARTS =
      ImmutableMap.<String, RequestPart>builder()
          .put("resources.nodes", RequestPart.NODES)
          .put("resources.max_nodes", RequestPart.MAX_NODES)
          .put("resources.tasks", RequestPart.TASKS)
          .put("resources.tasks_per_node", RequestPart.TASKS_PER_NODE)
          .put("resources.cpus_per_task", RequestPart.CPUS_PER_TASK)
          .put("resources.memory_per_node_mib", RequestPart.MEMORY_PER_NODE)
          .put("resources.memory_per_cpu_mib", RequestPart.MEMORY_PER_CPU)
          .put("resources.memory_per_gpu_mib", RequestPart.MEMORY_PER_GPU)
          .put("resources.gpus.count", RequestPart.GPU_COUNT)
          .put("resources.gpus.type", RequestPart.GPU_TYPE)
          .put("resources.gpus.per", RequestPart.GPU_SCOPE)
          .put("resources.exclusive", RequestPart.EXCLUSIVE)
          .put("resources.licences", RequestPart.LICENCES)
          .put("resources.constraint", RequestPart.FEATURES)
          .put("resources.node_list", RequestPart.LISTED_NODES)
          .put("resources.excluded_nodes", RequestPart.EXCLUDED_NODES)
          .put("resources.switches", RequestPart.SWITCHES)
          .put("resources.switch_wait", RequestPart.SWITCH_WAIT)
          .put("resources.min_cpus_per_node", RequestPart.CPUS_PER_NODE)
          .put("resources.cpus_per_gpu", RequestPart.CPUS_PER_GPU)
          .put("resources.overcommit", RequestPart.OVERCOMMIT)
          .buildOrThrow();

  private JobUpdates() {}

  /**
   * The change that a request asks for. A mask may name single fields of {@code resources}. The
   * present job only serves to check them: the engine puts them into each job as it then is.
   */
  static Event.Update read(UpdateJobRequest request, dev.allot.engine.model.jobs.Job present) {
    List<String> paths =
        UpdateMasks.paths(
            request.getUpdateMask(), request.getJob(), "id", List.copyOf(FIELDS.keySet()));
    Set<Event.Field> fields = EnumSet.noneOf(Event.Field.class);
    for (String path : paths) {
      if (path.startsWith("array.") && !path.equals("array.throttle")) {
        throw ApiErrors.invalid(
            "updateMask",
            ApiErrors.quote(path) + " cannot be changed. Of an array, change only the throttle.");
      }
      fields.add(requireNonNull(FIELDS.get(path.replaceFirst("\\..*", ""))));
    }
    Job job =
        UpdateMasks.merge(
                paths,
                request.getJob(),
                Job.newBuilder().setResources(ResourceMessages.message(present.spec().request())))
            .build();
    if (job.getArray().getThrottle() < 0) {
      throw ApiErrors.invalid("job.array.throttle", "is negative. Give 0 for any number, or more.");
    }
    if (fields.contains(Event.Field.THROTTLE) && present.array() == null) {
      throw ApiErrors.invalid(
          "job.array.throttle",
          "job " + present.label() + " is not an array. Give an array's own id.");
    }
    JobSpec values =
        present
            .spec()
            .with()
            .name(
                fields.contains(Event.Field.NAME) ? JobFields.name("job.name", job.getName()) : "")
            .comment(JobFields.text("job.comment", job.getComment()))
            .limitSeconds(Times.seconds("job.timeLimit", job.getTimeLimit()))
            .partitions(JobFields.partitions("job.partition", job.getPartition()))
            .account(JobFields.unlessEmpty("job.account", job.getAccount(), Names::account))
            .request(JobFields.resources("job.resources", job.getResources()))
            .qos(JobFields.unlessEmpty("job.qos", job.getQos(), Names::name))
            .reservation(
                JobFields.unlessEmpty("job.reservation", job.getReservation(), Names::name))
            .nice(job.getNice())
            .timing(
                JobFields.timing("job.", job.getBeginTime(), job.getDeadline(), job.getMinTime()))
            .build();
    Dependencies dependencies =
        DependencyMessages.read(
            "job.dependency", job.getDependency(), present.dependencies().cancelIfNever());
    return new Event.Update(
        fields, parts(paths), values, dependencies, job.getArray().getThrottle());
  }

  private static Set<RequestPart> parts(List<String> paths) {
    return PARTS.entrySet().stream()
        .filter(part -> paths.stream().anyMatch(path -> overlap(path, part.getKey())))
        .map(Map.Entry::getValue)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static boolean overlap(String one, String other) {
    return (one + ".").startsWith(other + ".") || other.startsWith(one + ".");
  }
}
