package dev.allot.scheduler.api.jobs;

import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.store.UserTable;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** What a job cannot have when it runs as pods. */
@Component
class PodWishes {
  private final UserTable users;

  PodWishes(UserTable users) {
    this.users = users;
  }

  List<String> warnings(Job job, Submission asked, Policy policy) {
    if (!isPods(job.spec().partitions(), policy)) {
      return List.of();
    }
    List<String> warnings = new ArrayList<>(asked.idleOnPods());
    if (users.find(job.spec().owner()).filter(user -> user.getUid() != 0).isEmpty()) {
      warnings.add("no uid is on record for you, and pods fail without one; ask an administrator");
    }
    return warnings;
  }

  static void check(Job job, Event.Action action, Policy policy) {
    boolean impossible = action instanceof Event.Signal || action.equals(Event.Suspension.SUSPEND);
    if (impossible && job.run() != null && isPods(List.of(job.run().partition()), policy)) {
      throw ApiErrors.precondition(
          "Job %s runs as pods, which cannot be signalled or suspended. Cancel or requeue it."
              .formatted(job.label()));
    }
  }

  private static boolean isPods(List<String> partitions, Policy policy) {
    return partitions.stream()
        .anyMatch(name -> policy.partition(name).map(Partition::containers).isPresent());
  }
}
