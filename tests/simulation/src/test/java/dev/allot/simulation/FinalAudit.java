package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What must hold once the faults have stopped and the cluster is at rest. */
final class FinalAudit {
  private FinalAudit() {}

  static void check(SimulatedCluster cluster) {
    Witness witness = cluster.witness;
    List<Job> jobs = cluster.tables.jobs();
    assertThat(jobs.stream().filter(job -> job.task() == null).map(Job::id))
        .as("each request is one job")
        .containsExactlyInAnyOrderElementsOf(witness.acknowledged.values());
    for (Job job : jobs) {
      if (job.array() != null) {
        checkArray(job, jobs);
      } else {
        checkRuns(job, witness);
      }
    }
    Map<Long, Long> reallyRun = new HashMap<>();
    witness.scripts.forEach((id, script) -> reallyRun.merge(id.getJob(), script.millis, Long::sum));
    assertThat(cluster.ledger.millisByJob())
        .as("usage is charged exactly once")
        .isEqualTo(reallyRun);
  }

  /** Only a node that lost power, a preemption or its owner may end a run early. */
  private static void checkRuns(Job job, Witness witness) {
    List<EndCause> ends = new ArrayList<>();
    witness.scripts.forEach(
        (id, script) -> {
          boolean lostANode =
              script.cause == EndCause.END_CAUSE_NODE_DIED
                  || (script.cause == EndCause.END_CAUSE_STOPPED && witness.bereft.contains(id));
          if (id.getJob() == job.id() && !lostANode) {
            ends.add(script.cause);
          }
        });
    boolean cancelled = !job.cancelledBy().isEmpty();
    assertThat(job.state())
        .as("%s", job)
        .isEqualTo(cancelled ? JobState.CANCELLED : JobState.COMPLETED);
    assertThat(ends).doesNotContain(EndCause.END_CAUSE_UNSPECIFIED);
    if (!job.spec().qos().equals("low")) {
      assertThat(ends)
          .as("%s", job)
          .matches(
              all -> cancelled ? all.size() < 2 : all.equals(List.of(EndCause.END_CAUSE_EXITED)));
    }
  }

  private static void checkArray(Job array, List<Job> jobs) {
    assertThat(array.state()).isIn(JobState.COMPLETED, JobState.CANCELLED);
    assertThat(jobs)
        .filteredOn(job -> job.task() != null && job.arrayId() == array.id())
        .extracting(job -> job.task().index())
        .as("each task is one job, or was dropped")
        .containsExactlyInAnyOrderElementsOf(
            array.array().all().minus(array.array().dropped()).toBits().stream().boxed().toList());
  }
}
