package dev.allot.scheduler.api.jobs;

import com.google.common.collect.Lists;
import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.JobAction;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.ArrayMessages;
import dev.allot.scheduler.store.history.JobFilter;
import dev.allot.slurm.values.JobRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Passes requests to cancel, hold, signal or otherwise control jobs to the writer. */
@Component
record JobControl(Leader leader, JobFinder finder) {
  /** Few enough that other callers' commands get their turn between chunks. */
  private static final int JOBS_PER_CHUNK = 1000;

  private static final int MAX_LISTED = 10_000;
  private static final int MAX_REASON = 1024;

  /** Returns the job or the one task that was named or, if several were, their array. */
  Job apply(String id, Event.Action action) {
    return apply(id, action, requester()).jobs().getFirst();
  }

  /** The same, with what the site's rules did. */
  Answer.Done update(String id, Event.Update update) {
    return apply(id, update, requester());
  }

  Job cancel(String id, String reason) {
    return apply(
            id,
            Event.Verb.CANCEL,
            requester().saying(Names.text("reason", reason.strip(), MAX_REASON)))
        .jobs()
        .getFirst();
  }

  private Answer.Done apply(String id, Event.Action action, Requester requester) {
    JobRef ref =
        SlurmNotation.read(
            "id", () -> JobRef.parse(Names.text("id", id, ArrayMessages.MAX_CHARACTERS)));
    if (ref.task().isEmpty()) {
      if (action instanceof Event.Signal
          || action instanceof Event.StepSignal
          || action instanceof Event.Notice) {
        requireScript(finder.find(new JobName(ref.id(), IndexSet.NONE)));
      }
      if (leader.snapshot().policy().hidesOthersJobs()) {
        // The engine's refusal would say whose it is.
        Job _ = finder.find(new JobName(ref.id(), IndexSet.NONE));
      }

      IndexSet tasks = ref.tasks() == null ? null : IndexSet.of(ref.tasks());
      return leader.answer(new Event.Control(ref.id(), tasks, requester, action));
    }
    JobName name = new JobName(ref.id(), ref.task().getAsInt());
    Job task = finder.find(name);
    if (!task.isStandIn()) {

      return leader.answer(new Event.Control(task.id(), requester, action));
    }
    Answer.Done done =
        leader.answer(
            new Event.Control(name.id(), IndexSet.EMPTY.with(name.index()), requester, action));
    return new Answer.Done(List.of(finder.find(name)), done.notes());
  }

  private static void requireScript(Job job) {
    if (!JobAttributes.unpack(job.spec()).getWorkload().isEmpty()) {
      throw ApiErrors.precondition(
          "Job %s stands for an object in Kubernetes, and has no script to hear this. Use kubectl, or cancel the job."
              .formatted(job.label()));
    }
  }

  /** A job that has moved on since the snapshot, and so refuses, is not counted. */
  BatchControlJobsResponse applyToAll(BatchControlJobsRequest request) {
    Event.Verb verb = verb(request.getAction());
    if (verb != Event.Verb.CANCEL && !request.getReason().isEmpty()) {
      throw ApiErrors.invalid("reason", "is kept only for jobs that are cancelled. Leave it out.");
    }
    Requester requester =
        requester().saying(Names.text("reason", request.getReason().strip(), MAX_REASON));
    BatchControlJobsResponse.Builder response = BatchControlJobsResponse.newBuilder();
    for (List<Job> chunk :
        Lists.partition(chosen(filter(request), verb, requester), JOBS_PER_CHUNK)) {
      List<Answer> answers =
          request.getValidateOnly()
              ? List.of()
              : leader.offer(chunk.stream().map(job -> control(job, requester, verb)).toList());
      for (int i = 0; i < chunk.size(); i++) {
        if (request.getValidateOnly() || answers.get(i) instanceof Answer.Done) {
          response.setCount(response.getCount() + 1);
          if (response.getJobIdsCount() < MAX_LISTED) {
            response.addJobIds(Long.toString(chunk.get(i).id()));
          }
        }
      }
    }
    return response.build();
  }

  /** The pending come first, so that they do not start in the room that the others leave. */
  private List<Job> chosen(JobFilter filter, Event.Verb verb, Requester requester) {
    List<Job> jobs = new ArrayList<>();
    Snapshot snapshot = leader.snapshot();
    snapshot
        .jobs()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (filter.matchesActive(job) && takes(job, verb, requester, snapshot.accounts())) {
                jobs.add(job);
              }
              return true;
            });
    jobs.sort(Comparator.comparing(job -> job.state() != JobState.PENDING));
    return jobs;
  }

  private static boolean takes(Job job, Event.Verb verb, Requester requester, Accounts accounts) {
    if (!requester.controls(job, verb, accounts)) {
      return false;
    }
    return switch (verb) {
      case HOLD, USER_HOLD -> job.state() == JobState.PENDING;
      case RELEASE ->
          job.hold() != Job.Hold.NONE && !job.hold().outranks(requester.rank(job, accounts));
      case CANCEL, REQUEUE, REQUEUE_HELD -> job.state() != JobState.DEALT_OUT;
    };
  }

  /** An array stands for its waiting tasks alone: those that run match the filter or do not. */
  private static Event control(Job job, Requester requester, Event.Verb verb) {
    IndexSet tasks =
        verb == Event.Verb.CANCEL && job.array() != null ? job.array().waiting() : null;
    return new Event.Control(job.id(), tasks, requester, verb);
  }

  private static JobFilter filter(BatchControlJobsRequest request) {
    boolean unfiltered =
        request.toBuilder()
            .clearAction()
            .clearAll()
            .clearValidateOnly()
            .build()
            .getAllFields()
            .isEmpty();
    if (unfiltered && !request.getAll()) {
      throw ApiErrors.invalid(
          "all",
          "no filter is given. Give one, or set this to act on every job that you may change.");
    }
    return JobFields.filter(
        ListJobsRequest.newBuilder()
            .addAllStatesValue(request.getStatesValueList())
            .addAllOwners(request.getOwnersList())
            .addAllAccounts(request.getAccountsList())
            .addAllPartitions(request.getPartitionsList())
            .addAllQos(request.getQosList())
            .addAllReservations(request.getReservationsList())
            .addAllNames(request.getNamesList())
            .build(),
        Set.of(),
        Set.of());
  }

  private static Event.Verb verb(JobAction action) {
    return switch (action) {
      case JOB_ACTION_CANCEL -> Event.Verb.CANCEL;
      case JOB_ACTION_HOLD -> Event.Verb.HOLD;
      case JOB_ACTION_RELEASE -> Event.Verb.RELEASE;
      case JOB_ACTION_UNSPECIFIED, UNRECOGNIZED ->
          throw ApiErrors.invalid("action", "is missing or unknown. Use cancel, hold or release.");
    };
  }

  private static Requester requester() {
    Caller caller = Caller.current();
    return new Requester(caller.name(), caller.isOperator(), caller.mayCoordinate());
  }
}
