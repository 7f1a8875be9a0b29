package dev.allot.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Decides whether the jobs that a job depends on can still do what it waits for.
 *
 * @param history finds the jobs with some ids, whether they have ended or not
 */
record DependencyJudge(Snapshot snapshot, Function<List<Long>, List<Job>> history) {
  /** It follows a chain of dependencies through no more jobs than this. */
  private static final int FOLLOWED = 1000;

  /** A longer dependency is not spelt out in a command. */
  private static final int SPELT_OUT = 20;

  Outlook judge(Job job, boolean hasStart) {
    if (statusOf(job) == Dependencies.Status.NEVER) {
      return Outlook.never(decided(job));
    }
    return obstacle(job)
        .filter(_ -> !hasStart)
        .map(Outlook::never)
        .orElseGet(() -> Outlook.expected("It waits for the jobs that it depends on."));
  }

  /** A term keeps its result, though its job may have been requeued since. */
  private String decided(Job job) {
    Dependencies dependencies = job.dependencies();
    List<Dependencies.Term> failed =
        dependencies.terms().stream()
            .filter(term -> term.verdict().status() == Dependencies.Status.NEVER)
            .limit(SPELT_OUT)
            .toList();
    Optional<Job> again =
        history.apply(failed.stream().map(Dependencies.Term::jobId).distinct().toList()).stream()
            .filter(parent -> failed.stream().anyMatch(term -> hasRunAgain(term, parent)))
            .findFirst();
    String renewal =
        "allot update %s --dependency=%s"
            .formatted(
                job.label(),
                dependencies.terms().size() > SPELT_OUT ? "..." : notation(dependencies));
    return again
        .map(
            parent ->
                "Job %s has been requeued since and is %s, but a dependency is decided only once. To have it decided anew, run: %s"
                    .formatted(parent.label(), parent.state().slurmName(), renewal))
        .orElse(
            "Its dependency can no longer be met. To drop it, run: allot update %s --dependency="
                .formatted(job.label()));
  }

  /** Whether the parent is no longer as it was when it failed the term. */
  private static boolean hasRunAgain(Dependencies.Term term, Job parent) {
    if (term.jobId() != parent.id()) {
      return false;
    }
    boolean ofTask = parent.array() != null && term.index() != IndexSet.NONE;
    if (term.kind() == Dependencies.Kind.AFTER_NOT_OK) {
      return !ofTask && parent.state() != JobState.COMPLETED;
    }
    return ofTask
        ? !requireNonNull(parent.array()).hasFailed(term.index())
        : !parent.state().hasEnded() || parent.state() == JobState.COMPLETED;
  }

  private static String notation(Dependencies dependencies) {
    String text =
        dependencies.terms().stream()
            .map(
                term ->
                    switch (term.kind()) {
                      case AFTER ->
                          "after:"
                              + term.parent()
                              + (term.delaySeconds() == 0 ? "" : "+" + term.delaySeconds() / 60);
                      case AFTER_OK -> "afterok:" + term.parent();
                      case AFTER_NOT_OK -> "afternotok:" + term.parent();
                      case AFTER_ANY -> "afterany:" + term.parent();
                      case AFTER_CORRESPONDING -> "aftercorr:" + term.parent();
                      case SINGLETON -> "singleton";
                    })
            .collect(Collectors.joining(dependencies.any() ? "?" : ","));
    return text.contains("?") ? "'" + text + "'" : text;
  }

  /** Something that stops the job, or one that it cannot do without, until someone acts. */
  private Optional<String> obstacle(Job job) {
    Deque<Job> open = new ArrayDeque<>(List.of(job));
    Set<Long> seen = new HashSet<>();
    while (!open.isEmpty() && seen.size() < FOLLOWED) {
      Job child = open.pop();
      for (Dependencies.Term term : needed(child)) {
        Job parent = snapshot.jobs().get(term.jobId());
        if (parent == null) {
          continue;
        }
        Optional<String> found = failedTask(child, term, parent).or(() -> stopped(term, parent));
        if (found.isPresent()) {
          return found;
        } else if (waits(term, parent) && seen.add(parent.id())) {
          open.add(parent);
        }
      }
    }
    return Optional.empty();
  }

  private static List<Dependencies.Term> needed(Job job) {
    List<Dependencies.Term> open =
        job.dependencies().terms().stream().filter(Dependencies.Term::isOpen).toList();
    return statusOf(job) != Dependencies.Status.OPEN
            || (job.dependencies().any() && open.size() > 1)
        ? List.of()
        : open;
  }

  private static Optional<String> failedTask(Job child, Dependencies.Term term, Job parent) {
    ArrayProgress tasks = parent.array();
    boolean needsAll =
        term.kind() == Dependencies.Kind.AFTER_OK
            || (term.kind() == Dependencies.Kind.AFTER_CORRESPONDING && child.arrayId() == 0);
    if (tasks == null || term.index() != IndexSet.NONE || !needsAll) {
      return Optional.empty();
    } else if (!tasks.dropped().isEmpty()) {
      return Optional.of(
          "Job %d_%d was cancelled before it started, so job %1$d cannot complete. Waiting will not help."
              .formatted(parent.id(), tasks.dropped().ceiling(0)));
    }
    return tasks.failed().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Job %d_%d did not complete, so job %1$d cannot, unless that task is requeued before the others end."
                .formatted(parent.id(), tasks.failed().ceiling(0)));
  }

  private static Optional<String> stopped(Dependencies.Term term, Job parent) {
    boolean held = parent.hold() != Job.Hold.NONE;
    return waits(term, parent) && (held || statusOf(parent) == Dependencies.Status.NEVER)
        ? Optional.of(
            "It needs job %s, which %s. Waiting alone will not help."
                .formatted(parent.label(), held ? "is held" : "can never start"))
        : Optional.empty();
  }

  /** Whether what the term names has yet to start. */
  private static boolean waits(Dependencies.Term term, Job parent) {
    return parent.state() == JobState.PENDING
        && (term.index() == IndexSet.NONE
            || (parent.array() != null && parent.array().waiting().contains(term.index())));
  }

  private static Dependencies.Status statusOf(Job job) {
    return job.dependencies().verdict(Dependencies.Term::verdict).status();
  }
}
