package dev.allot.scheduler.api.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.mapping.JobAttributes;
import dev.allot.platform.auth.Caller;
import dev.allot.scheduler.store.history.JobFilter;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What one caller may see of jobs. */
record JobVisibility(Caller caller, Accounts accounts, boolean hidesOthers) {
  /** What anyone may see of a job. A new field is private until it is added here. */
  private static final Set<String> PUBLIC =
      Set.of(
          "id",
          "name",
          "owner",
          "account",
          "partition",
          "qos",
          "reservation",
          "state",
          "reason",
          "attempt",
          "array",
          "task",
          "priorities",
          "time_limit",
          "min_time",
          "submit_time",
          "eligible_time",
          "begin_time",
          "start_time",
          "end_time",
          "run_time",
          "suspended_time",
          "allocation",
          "planned_start",
          "component",
          "resources",
          "billing");

  static JobVisibility current(Snapshot snapshot) {
    return new JobVisibility(
        Caller.current(), snapshot.accounts(), snapshot.policy().hidesOthersJobs());
  }

  /** Whether the job is the caller's own, or in the caller's charge. */
  boolean oversees(JobSpec spec) {
    return caller.readsAll() || caller.name().equals(spec.owner()) || coordinates(spec.account());
  }

  /** Whether the job exists, as far as the caller can tell. */
  boolean sees(JobSpec spec) {
    return !hidesOthers || oversees(spec);
  }

  /** Whether an explanation may name the job's owner and account. */
  boolean mayKnowWhose(JobSpec spec) {
    return oversees(spec)
        || (!hidesOthers && accounts.member(spec.account(), caller.name()) != null);
  }

  /** The filter, for only the jobs that the caller sees. */
  JobFilter narrowed(JobFilter filter) {
    if (!hidesOthers || caller.readsAll()) {
      return filter;
    }
    Set<String> coordinated =
        accounts.associations().stream()
            .filter(association -> !association.isUser())
            .map(association -> association.account().name())
            .filter(this::coordinates)
            .collect(Collectors.toUnmodifiableSet());
    return filter.within(new JobFilter.Overseen(caller.name(), coordinated));
  }

  /** A command line can hold a script, after --wrap, and variables, after --export. */
  Job.Builder shown(Job.Builder whole, JobSpec spec, boolean brief) {
    if (!oversees(spec)) {
      return publicPart(whole);
    }
    return !brief && caller.actsFor(spec.owner())
        ? whole.setSubmitLine(JobAttributes.unpack(spec).getSubmitLine())
        : whole;
  }

  /**
   * An event does not name its job's account, so a coordinator has only the jobs that a watch
   * names.
   *
   * @param overseen whether the caller is known to oversee the job
   */
  Optional<JobEvent> shown(JobEvent event, boolean overseen) {
    if (overseen || caller.readsAll() || caller.name().equals(event.getOwner())) {
      return Optional.of(event);
    }
    return hidesOthers
        ? Optional.empty()
        : Optional.of(event.toBuilder().clearExitCode().clearSignal().build());
  }

  private boolean coordinates(String account) {
    return caller.mayCoordinate() && accounts.coordinates(caller.name(), account);
  }

  private static Job.Builder publicPart(Job.Builder whole) {
    whole.getAllFields().keySet().stream()
        .filter(field -> !PUBLIC.contains(field.getName()))
        .forEach(whole::clearField);
    whole.getResourcesBuilder().clearConstraint().clearNodeList().clearExcludedNodes();
    return whole.setDetailsWithheld(true);
  }
}
