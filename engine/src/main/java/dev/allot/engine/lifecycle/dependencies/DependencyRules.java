package dev.allot.engine.lifecycle.dependencies;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Dependencies.Kind;
import dev.allot.engine.model.jobs.Dependencies.Status;
import dev.allot.engine.model.jobs.Dependencies.Term;
import dev.allot.engine.model.jobs.Dependencies.Verdict;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether a job's dependencies are met, from the states of the jobs that it waits for. */
public record DependencyRules(JobRegistry registry, RecheckQueue recheckQueue) {
  /**
   * How far an array can go.
   *
   * @param index its first waiting task whose dependencies are met, if the verdict says so
   * @param hopeless waiting tasks whose corresponding tasks have failed
   */
  public record Next(Verdict verdict, int index, IndexSet hopeless) {}

  /** Refuses so many more terms if an owner may not have them. */
  public void checkRoom(String owner, long more) {
    long has = recheckQueue.dependents().terms(owner);
    if (more > 0 && has + more > Dependencies.MAX_TERMS_PER_OWNER) {
      throw new RefusedException(
          Outcome.Kind.FULL,
          "The jobs of user %s name %d dependencies between them, and may name %d. Try again when some have ended, or depend on whole arrays."
              .formatted(owner, has, Dependencies.MAX_TERMS_PER_OWNER));
    }
  }

  /**
   * Refuses the new dependencies of one job, or of an array and its tasks, which all have the same.
   * It looks at them once, however many the tasks are.
   */
  public void checkChanged(List<Job> jobs) {
    if (jobs.isEmpty()) {
      return;
    }
    Job first = jobs.getFirst();
    long more = 0;
    for (Job job : jobs) {
      Job before = registry.find(job.id());
      more +=
          job.dependencies().terms().size()
              - (before == null ? 0 : before.dependencies().terms().size());
    }
    checkRoom(first.spec().owner(), more);
    check(first);
    if (first.arrayId() != 0 || recheckQueue.mayBeAwaited(first)) {
      checkForCycle(jobs);
    }
  }

  /**
   * Refuses an unknown parent. Nothing can yet wait for a new job, so that is all that one needs.
   */
  public void check(Job job) {
    for (Term term : job.dependencies().terms()) {
      Job parent = registry.find(term.jobId());
      boolean exists =
          parent != null
              && (term.index() == IndexSet.NONE
                  || (parent.array() != null && parent.array().all().contains(term.index())));
      if (term.kind() != Kind.SINGLETON && !exists) {
        throw RefusedException.invalid(
            "dependency",
            "there is no job " + term.parent() + ". Name a job that has been submitted.");
      }
    }
  }

  /** The job's dependencies with every term settled that can be. */
  Dependencies settled(Job job, long nowMillis) {
    Dependencies dependencies = job.dependencies();
    return dependencies.terms().isEmpty()
        ? dependencies
        : dependencies.withTerms(
            dependencies.terms().stream().map(term -> settle(job, term, nowMillis)).toList());
  }

  /** For a job whose terms have just been settled. */
  public Next next(Job job) {
    Dependencies dependencies = job.dependencies();
    ArrayProgress array = job.array();
    int first = array == null ? IndexSet.NONE : array.waiting().ceiling(0);
    Verdict atBest =
        dependencies.verdict(term -> isByTask(job, term) ? Verdict.met(0) : term.verdict());
    if (array == null
        || atBest.status() != Status.MET
        || dependencies.terms().stream().noneMatch(term -> isByTask(job, term))) {
      return new Next(atBest, first, IndexSet.EMPTY);
    }
    TaskDependencies tasks = new TaskDependencies(array.waiting());
    boolean otherMet = false;
    boolean otherOpen = false;
    for (Term term : dependencies.terms()) {
      if (!isByTask(job, term)) {
        otherMet |= term.verdict().status() == Status.MET;
        otherOpen |= term.isOpen();
      } else if (term.isOpen()) {
        tasks.addActive(
            requireNonNull(registry.get(term.jobId()).array()),
            registry.activeTasks(term.jobId()).keySet());
      } else {
        tasks.addEnded(term.failedTasks());
      }
    }
    boolean any = dependencies.any();
    int index = any && otherMet ? first : tasks.firstMet(any);
    return new Next(
        index == IndexSet.NONE
            ? Verdict.OPEN
            : dependencies.verdict(
                term -> isByTask(job, term) ? forTask(term, index) : term.verdict()),
        index,
        any && (otherMet || otherOpen) ? IndexSet.EMPTY : tasks.hopeless(any));
  }

  /** Whether the term has an answer of its own for each task of this array. */
  private boolean isByTask(Job job, Term term) {
    if (job.array() == null
        || term.kind() != Kind.AFTER_CORRESPONDING
        || term.index() != IndexSet.NONE) {
      return false;
    }
    Job parent = registry.find(term.jobId());
    return term.isOpen() ? parent != null && parent.array() != null : !term.failedTasks().isEmpty();
  }

  private Verdict forTask(Term term, int index) {
    if (!term.isOpen()) {
      return term.failedTasks().contains(index)
          ? failed(term.jobId() + "_" + index)
          : term.verdict();
    }
    return ofTask(Kind.AFTER_OK, registry.get(term.jobId()), index, 0);
  }

  private Term settle(Job job, Term term, long nowMillis) {
    ArrayTask own = job.task();
    if (!term.isOpen()) {
      // A task inherits its array's terms, and keeps only its own answer.
      return own == null || term.failedTasks().isEmpty()
          ? term
          : term.settled(forTask(term, own.index()), IndexSet.EMPTY);
    }
    if (term.kind() == Kind.SINGLETON) {
      return recheckQueue.earlierNamesakes(job).isEmpty()
          ? term.settled(Verdict.met(0), IndexSet.EMPTY)
          : term;
    }
    Job parent = registry.find(term.jobId());
    if (parent == null) {
      return term;
    }
    ArrayProgress tasks = parent.array();
    if (tasks != null && isByTask(job, term)) {
      return parent.state().hasEnded()
          ? term.settled(Verdict.met(0), tasks.failed().union(tasks.dropped()))
          : term;
    }
    boolean corresponds =
        term.kind() == Kind.AFTER_CORRESPONDING && term.index() == IndexSet.NONE && own != null;
    int index = corresponds ? requireNonNull(own).index() : term.index();
    long delay = term.delaySeconds() * 1000;
    Verdict verdict =
        tasks == null || index == IndexSet.NONE
            ? ofJob(
                term.kind(),
                parent,
                (parent.run() == null ? nowMillis : parent.run().startMillis()) + delay,
                delay > 0)
            : ofTask(term.kind(), parent, index, delay == 0 ? 0 : nowMillis + delay);
    return term.settled(verdict, IndexSet.EMPTY);
  }

  private static Verdict ofJob(Kind kind, Job parent, long afterMillis, boolean delayed) {
    if (kind == Kind.AFTER) {
      return parent.state() == JobState.PENDING
          ? Verdict.OPEN
          : Verdict.met(delayed ? afterMillis : 0);
    }
    if (!parent.state().hasEnded()) {
      return Verdict.OPEN;
    }
    Verdict verdict =
        ofOutcome(
            kind, parent.state() == JobState.COMPLETED, parent.label(), parent.state().slurmName());
    Verdict parentsOwn = parent.dependencies().verdict(Term::verdict);
    return verdict.status() == Status.NEVER && parentsOwn.status() == Status.NEVER
        ? parentsOwn
        : verdict;
  }

  /** A task that the array does not have counts as completed once the array has ended. */
  private Verdict ofTask(Kind kind, Job parent, int index, long afterMillis) {
    ArrayProgress tasks = requireNonNull(parent.array());
    Long active = registry.activeTasks(parent.id()).get(index);
    if (tasks.waiting().contains(index)
        || (!tasks.all().contains(index) && !parent.state().hasEnded())) {
      return Verdict.OPEN;
    }
    if (kind == Kind.AFTER) {
      return active != null && registry.get(active).state() == JobState.PENDING
          ? Verdict.OPEN
          : Verdict.met(afterMillis);
    }
    return active != null
        ? Verdict.OPEN
        : ofOutcome(kind, !tasks.hasFailed(index), parent.id() + "_" + index, "");
  }

  private static Verdict ofOutcome(Kind kind, boolean completed, String parent, String state) {
    if (kind == Kind.AFTER_ANY || completed != (kind == Kind.AFTER_NOT_OK)) {
      return Verdict.met(0);
    }
    if (completed) {
      return Verdict.never("job " + parent + " completed");
    }
    return state.isEmpty() ? failed(parent) : Verdict.never("job " + parent + " ended as " + state);
  }

  private static Verdict failed(String task) {
    return Verdict.never("job " + task + " did not complete");
  }

  /** It looks at each job that this one waits for, however indirectly, once. */
  private void checkForCycle(List<Job> jobs) {
    Job job = jobs.getFirst();
    Set<Long> own = jobs.stream().map(Job::id).collect(Collectors.toSet());
    Set<Long> seen = new HashSet<>();
    // For each owner and name, the id below which its jobs have been taken up.
    Map<List<String>, Long> namesakesSeen = new HashMap<>();
    Deque<Long> open = new ArrayDeque<>();
    open.addAll(RecheckQueue.parentsOf(job));
    if (RecheckQueue.awaitsNamesakes(job)) {
      jobs.forEach(one -> addNamesakes(one, namesakesSeen, open));
    }
    while (!open.isEmpty()) {
      long id = open.pop();
      if (own.contains(id) || id == job.arrayId()) {
        throw RefusedException.invalid(
            "dependency",
            "job %s would wait for itself, through the jobs that it names. Leave one out."
                .formatted(job.label()));
      }
      Job next = registry.find(id);
      if (next != null && seen.add(id)) {
        open.addAll(RecheckQueue.parentsOf(next));
        if (RecheckQueue.awaitsNamesakes(next)) {
          addNamesakes(next, namesakesSeen, open);
        }
        open.addAll(registry.activeTasks(id).values());
      }
    }
  }

  private void addNamesakes(Job job, Map<List<String>, Long> seen, Deque<Long> open) {
    List<String> name = List.of(job.spec().owner(), job.spec().name());
    long from = seen.getOrDefault(name, 0L);
    long to = job.arrayId() == 0 ? job.id() : job.arrayId();
    if (from < to) {
      seen.put(name, to);
      open.addAll(recheckQueue.earlierNamesakes(job).tailSet(from));
    }
  }
}
