package dev.allot.scheduler.api.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.followers.notices.NoticeSettings;
import dev.allot.scheduler.followers.profiles.ProfileTable;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.RuleNotes;
import dev.allot.scheduler.store.UserTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Checks submissions on their caller's thread, and hands them to the writer. */
@Component
record JobIntake(
    Leader leader,
    JobReader reader,
    JobFinder finder,
    UserTable users,
    ProfileTable profiles,
    NoticeSettings notices) {
  private static final int MAX_NODE_NAMES = 2_000_000;

  Submission read(SubmitJobRequest request) {
    Submission submission = Submission.read(request, Caller.current(), notices.sendsMail(), "");
    if (!submission.job().submission().followers().isEmpty()) {
      throw ApiErrors.invalid(
          "components", "cannot be tested or planned. Submit the job, and ask why it waits.");
    }
    finder.requireSeen(submission.job().submission().dependencies(), leader.snapshot());
    return submission.with(profiles.attacher(leader.snapshot().policy()));
  }

  List<Job> submit(List<SubmitJobRequest> requests, IntFunction<String> prefix) {
    return submit(requests, prefix, _ -> "");
  }

  /** The same for jobs that each have a schedule. */
  List<Job> submit(
      List<SubmitJobRequest> requests, IntFunction<String> prefix, IntFunction<String> schedule) {
    long nodeNames = 0;
    Invocations invocations = new Invocations();
    List<Submission> submissions = new ArrayList<>();
    Set<String> requestIds = new HashSet<>();
    for (SubmitJobRequest request : requests) {
      String itemPrefix = prefix.apply(submissions.size());
      if (!request.getRequestId().isEmpty() && !requestIds.add(request.getRequestId())) {
        throw ApiErrors.invalid(
            itemPrefix + "requestId", "is also an earlier job's in this call. Give each its own.");
      }
      submissions.add(
          Submission.read(request, Caller.current(), notices.sendsMail(), itemPrefix, invocations)
              .onSchedule(schedule.apply(submissions.size())));
      Constraints constraints = submissions.getLast().constraints();
      nodeNames += constraints.listed().size() + constraints.excluded().size();
      for (JobSpec follower : submissions.getLast().job().submission().followers()) {
        nodeNames +=
            follower.request().constraints().listed().size()
                + follower.request().constraints().excluded().size();
      }
      if (!schedule.apply(submissions.size() - 1).isEmpty()
          && !submissions.getLast().job().submission().followers().isEmpty()) {
        throw ApiErrors.invalid(
            itemPrefix + "components",
            "cannot go with a schedule, since a heterogeneous job runs only once.");
      }
      if (nodeNames > MAX_NODE_NAMES) {
        throw ApiErrors.invalid(
            "requests", "name over 2,000,000 nodes together. Send fewer in one call.");
      }
    }
    Snapshot snapshot = leader.snapshot();
    submissions.forEach(one -> finder.requireSeen(one.job().submission().dependencies(), snapshot));
    UnaryOperator<JobSpec> attacher = profiles.attacher(snapshot.policy());
    submissions.replaceAll(one -> one.with(attacher));
    Iterator<Submission> asked = submissions.iterator();
    Answer.Done done = leader.submit(submissions.stream().map(Submission::job).toList(), prefix);
    return done.jobs().stream()
        .map(
            job -> {
              Submission one = asked.next();
              return reader
                  .view(job)
                  .addAllWarnings(one.warningsFor(job.spec(), snapshot))
                  .addAllWarnings(
                      RuleNotes.warnings(done.notes().getOrDefault(job.id(), List.of())))
                  .addAllWarnings(uidWarning(job.spec(), snapshot.policy()))
                  .build();
            })
        .toList();
  }

  /** A container has no user database, so it runs under the uid that the cluster has on record. */
  private List<String> uidWarning(JobSpec spec, Policy policy) {
    return spec.partitions().stream()
                .anyMatch(name -> policy.partition(name).map(Partition::containers).isPresent())
            && users.find(spec.owner()).filter(user -> user.getUid() != 0).isEmpty()
        ? List.of(
            "no uid is on record for you, and containers fail without one; ask an administrator")
        : List.of();
  }
}
