package dev.allot.scheduler.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.engine.Event;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Times;
import dev.allot.platform.fields.UpdateMasks;
import java.util.List;
import java.util.function.Supplier;

/** Reads an update request. */
final class JobUpdates {
  private static final List<String> CHANGEABLE =
      List.of("name", "comment", "time_limit", "partition", "account", "resources");

  private JobUpdates() {}

  /**
   * The change that a request asks for. A mask may name single fields of {@code resources}; the
   * others then keep their present values.
   */
  static Event.Update read(UpdateJobRequest request, Supplier<ResourceRequest> presentResources) {
    Job job = request.getJob();
    List<String> paths = UpdateMasks.paths(request.getUpdateMask(), job, "id", CHANGEABLE);
    List<String> resourcePaths =
        paths.stream()
            .filter(path -> path.startsWith("resources."))
            .map(path -> path.substring("resources.".length()))
            .toList();
    ResourceRequest resources = paths.contains("resources") ? job.getResources() : null;
    if (resources == null && !resourcePaths.isEmpty()) {
      resources =
          UpdateMasks.merge(resourcePaths, job.getResources(), presentResources.get().toBuilder())
              .build();
    }
    return new Event.Update(
        paths.contains("name") ? JobFields.name("job.name", job.getName()) : null,
        paths.contains("comment") ? JobFields.text("job.comment", job.getComment()) : null,
        paths.contains("time_limit") ? limit(job) : null,
        paths.contains("partition") ? Names.name("job.partition", job.getPartition()) : null,
        paths.contains("account") ? JobFields.account("job.account", job.getAccount()) : null,
        resources == null ? null : JobFields.resources("job.resources", resources));
  }

  private static Long limit(Job job) {
    return job.hasTimeLimit()
        ? Times.seconds("job.timeLimit", job.getTimeLimit())
        : JobSpec.NO_LIMIT;
  }
}
