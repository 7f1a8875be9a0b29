package dev.allot.scheduler.api.jobs;

import dev.allot.api.internal.v1.InspectRunsRequest;
import dev.allot.api.internal.v1.InspectRunsResponse;
import dev.allot.api.internal.v1.Inspection;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.RunFindings;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.Activity;
import dev.allot.api.v1.ActivityServiceGrpc;
import dev.allot.api.v1.GetActivityRequest;
import dev.allot.api.v1.ListStepsRequest;
import dev.allot.api.v1.ListStepsResponse;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.resources.Backend;
import dev.allot.mapping.JobAttributes;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.store.ActivityTable;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.grpc.server.service.GrpcService;

/** Tells what goes on inside jobs, by asking their nodes. */
@GrpcService
class ActivityEndpoint extends ActivityServiceGrpc.ActivityServiceImplBase {
  private static final int MAX_JOBS = 200;
  private static final int MAX_NODES = 1024;
  private static final int MAX_BYTES = 3 << 20;

  private final ConcurrencyLimit inspections =
      new ConcurrencyLimit(
          32,
          4,
          Duration.ofSeconds(10),
          "Too many calls are looking into jobs. Try again shortly.");
  private final Leader leader;
  private final JobFinder finder;
  private final ServiceChannels peers;
  private final ActivityTable ended;

  ActivityEndpoint(Leader leader, JobFinder finder, ServiceChannels peers, ActivityTable ended) {
    this.leader = leader;
    this.finder = finder;
    this.peers = peers;
    this.ended = ended;
  }

  @Override
  public void listSteps(ListStepsRequest request, StreamObserver<ListStepsResponse> observer) {
    if (request.getJobIdsCount() == 0 || request.getJobIdsCount() > MAX_JOBS) {
      throw ApiErrors.invalid(
          "jobIds", "has %,d jobs. Name 1 to 200.".formatted(request.getJobIdsCount()));
    }
    Snapshot snapshot = leader.snapshot();
    JobVisibility visibility = JobVisibility.current(snapshot);
    Map<String, List<RunId>> byNode =
        request.getJobIdsList().stream()
            .map(id -> snapshot.jobs().get(JobFields.number("jobIds", id, "a job's number")))
            .filter(Objects::nonNull)
            .distinct()
            .filter(job -> hasSteps(job, snapshot) && visibility.oversees(job.spec()))
            .collect(
                Collectors.groupingBy(
                    job -> job.presentRun().parts().getFirst().node(),
                    LinkedHashMap::new,
                    Collectors.mapping(ActivityEndpoint::run, Collectors.toList())));
    InspectRunsResponse found =
        inspect(
            byNode,
            request.getRunningOnly()
                ? Inspection.Subject.SUBJECT_RUNNING_STEPS
                : Inspection.Subject.SUBJECT_STEPS);
    ListStepsResponse.Builder response = ListStepsResponse.newBuilder();
    found
        .getUnreachableNodesList()
        .forEach(
            node ->
                byNode
                    .getOrDefault(node, List.of())
                    .forEach(run -> response.addUnreachableJobIds(Long.toString(run.getJob()))));
    long bytes = 0;
    for (RunFindings run : found.getRunsList()) {
      String id = Long.toString(run.getId().getJob());
      bytes += run.getSerializedSize();
      if (run.getOmitted()
          || (bytes > MAX_BYTES && run.getStepsCount() > 0 && response.getJobsCount() > 0)) {
        response.addRemainingJobIds(id);
      } else if (run.getStepsCount() > 0) {
        response.addJobsBuilder().setJobId(id).addAllSteps(run.getStepsList());
      }
    }
    Replies.reply(observer, response.build());
  }

  @Override
  public void getActivity(GetActivityRequest request, StreamObserver<Activity> observer) {
    Job job = finder.find(JobName.read("id", request.getId()));
    Snapshot snapshot = leader.snapshot();
    if (!JobVisibility.current(snapshot).oversees(job.spec())) {
      throw ApiErrors.denied(
          "Job %s belongs to %s. Only its owner, a coordinator of its account or an operator sees what it uses."
              .formatted(job.label(), job.spec().owner()));
    }
    if (job.array() != null) {
      throw ApiErrors.precondition(
          "Job %d is an array. Name one of its tasks, such as %d_%d."
              .formatted(job.id(), job.id(), job.array().all().ceiling(0)));
    }
    Replies.reply(
        observer,
        hasSteps(job, snapshot)
            ? live(job)
            : ended
                .find(run(job))
                .filter(_ -> job.state().hasEnded())
                .orElse(Activity.getDefaultInstance()));
  }

  private Activity live(Job job) {
    Map<String, List<RunId>> byNode = new LinkedHashMap<>();
    job.presentRun().parts().stream()
        .limit(MAX_NODES)
        .forEach(part -> byNode.put(part.node(), List.of(run(job))));
    InspectRunsResponse found = inspect(byNode, Inspection.Subject.SUBJECT_ACTIVITY);
    Activity.Builder activity =
        Activity.newBuilder().addAllUnreachableNodes(found.getUnreachableNodesList());
    long bytes = 0;
    for (RunFindings run : found.getRunsList()) {
      bytes += run.getSerializedSize();
      if (run.getActivity().getLatest().hasTime() && bytes <= MAX_BYTES) {
        activity.addNodes(run.getActivity());
      }
    }
    return activity.build();
  }

  private InspectRunsResponse inspect(Map<String, List<RunId>> byNode, Inspection.Subject subject) {
    InspectRunsRequest.Builder request = InspectRunsRequest.newBuilder();
    byNode.forEach(
        (node, runs) ->
            request.addInspectionsBuilder().setNode(node).addAllRuns(runs).setSubject(subject));
    return byNode.isEmpty()
        ? InspectRunsResponse.getDefaultInstance()
        : inspections.pass(
            () ->
                peers
                    .output()
                    .call(
                        NodeControlServiceGrpc::newBlockingStub,
                        peers.identity(),
                        stub -> stub.inspectRuns(request.build())));
  }

  /** Whether it runs, on a backend that has steps. */
  private static boolean hasSteps(Job job, Snapshot snapshot) {
    return job.state().holdsNodes()
        && job.array() == null
        && job.presentRun().isConfirmed()
        && JobAttributes.unpack(job.spec()).getWorkload().isEmpty()
        && snapshot
            .policy()
            .partition(job.presentRun().partition())
            .flatMap(
                partition ->
                    partition.backendWithout(Backend.Capability.STEPS, snapshot.backends()))
            .isEmpty();
  }

  private static RunId run(Job job) {
    return RunId.newBuilder().setJob(job.id()).setAttempt(job.attempt()).build();
  }
}
