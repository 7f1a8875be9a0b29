package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.RequestPart;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.platform.rpc.fields.UpdateMasks;
import dev.allot.scheduler.mapping.DependencyMessages;
import dev.allot.scheduler.mapping.JobMessages;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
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
          .put("requeue", Event.Field.REQUEUE)
          .put("work_dir", Event.Field.PATHS)
          .put("stdout_path", Event.Field.PATHS)
          .put("stderr_path", Event.Field.PATHS)
          .put("stdin_path", Event.Field.PATHS)
          .put("wckey", Event.Field.NOTES)
          .put("extra", Event.Field.NOTES)
          .put("admin_comment", Event.Field.NOTES)
          .put("mail_type", Event.Field.NOTES)
          .put("mail_user", Event.Field.NOTES)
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
          .put("resources.gpus.types", RequestPart.GPU_TYPES)
          .put("resources.generic_resources", RequestPart.GENERIC_RESOURCES)
          .put("resources.fewest_nodes", RequestPart.FEWEST_NODES)
          .put("resources.segment", RequestPart.SEGMENT)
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
    // These files are opened as the owner.
    if (fields.contains(Event.Field.PATHS) && !Caller.current().actsFor(present.spec().owner())) {
      throw ApiErrors.denied(
          "Only a job's owner or an administrator may change its folder or its files.");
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
            .requeue(JobMessages.requeue(job.hasRequeue(), job.getRequeue()))
            .timing(
                JobFields.timing("job.", job.getBeginTime(), job.getDeadline(), job.getMinTime()))
            .build();
    Dependencies dependencies =
        DependencyMessages.read(
            "job.dependency", job.getDependency(), present.dependencies().cancelIfNever());
    return new Event.Update(
        fields,
        parts(paths),
        values,
        dependencies,
        job.getArray().getThrottle(),
        payloadChange(paths, job));
  }

  private static UnaryOperator<JobSpec.Payload> payloadChange(List<String> paths, Job given) {
    if (paths.contains("admin_comment") && !Caller.current().isOperator()) {
      throw ApiErrors.denied(
          "Only an administrator or an operator may change the administrator's comment.");
    }
    if (!given.getWorkDir().isEmpty() && !given.getWorkDir().startsWith("/")) {
      throw ApiErrors.invalid("job.workDir", "is not an absolute path. Give one.");
    }
    if (paths.contains("stdout_path") && given.getStdoutPath().isEmpty()) {
      throw ApiErrors.invalid("job.stdoutPath", "is empty. Give a file, or /dev/null.");
    }
    Map.of(
            "workDir",
            given.getWorkDir(),
            "stdoutPath",
            given.getStdoutPath(),
            "stderrPath",
            given.getStderrPath(),
            "stdinPath",
            given.getStdinPath())
        .forEach((field, path) -> Names.text("job." + field, path, Submission.MAX_PATH));
    Map.of(
            "wckey",
            given.getWckey(),
            "extra",
            given.getExtra(),
            "adminComment",
            given.getAdminComment())
        .forEach((field, text) -> JobFields.text("job." + field, text));
    MailOptions.checkUpdate(given);
    // An empty value must hide what was submitted, and so has to be present.
    Job values =
        given.toBuilder().setMailType(given.getMailType()).setMailUser(given.getMailUser()).build();
    List<String> attributes =
        paths.stream()
            .filter(path -> FIELDS.get(path) == Event.Field.NOTES || path.equals("stdin_path"))
            .toList();
    return old ->
        old.withPaths(
                new JobPaths(
                    paths.contains("work_dir") ? given.getWorkDir() : old.paths().workDir(),
                    paths.contains("stdout_path") ? given.getStdoutPath() : old.paths().stdout(),
                    paths.contains("stderr_path") ? given.getStderrPath() : old.paths().stderr()))
            .withAttributes(
                attributes.isEmpty()
                    ? old.attributes()
                    : JobAttributes.pack(
                        UpdateMasks.merge(attributes, values, JobAttributes.unpack(old))));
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
