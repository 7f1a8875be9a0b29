package dev.allot.scheduler.api.slurmrest;

import dev.allot.api.v1.GetNodeRequest;
import dev.allot.api.v1.GetPartitionRequest;
import dev.allot.api.v1.GetPolicyRequest;
import dev.allot.api.v1.GetSchedulerRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.ListPartitionsRequest;
import dev.allot.api.v1.ListReservationsRequest;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.PartitionServiceGrpc;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.PolicyServiceGrpc;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.ReservationServiceGrpc;
import dev.allot.api.v1.Scheduler;
import dev.allot.api.v1.SchedulerServiceGrpc;
import dev.allot.platform.limits.CallMemory;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.NodeFacts;
import io.grpc.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Calls the public API as one caller. What it gathers counts against that caller's memory. */
record PublicCalls(Channel channel, CallMemory memory) {
  static final Duration DEADLINE = Duration.ofMinutes(1);
  private static final int PAGE_SIZE = 5000;

  JobServiceGrpc.JobServiceBlockingStub jobs() {
    return JobServiceGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
  }

  /** With arrays split into rows. */
  List<Job> jobs(JobSelection selection) {
    List<Job> jobs = new ArrayList<>();
    ListJobsRequest.Builder request = selection.request().toBuilder().setPageSize(PAGE_SIZE);
    for (boolean more = !selection.matchesNothing();
        more;
        more = !request.getPageToken().isEmpty()) {
      ListJobsResponse page = jobs().listJobs(request.build());
      memory.addAnswer(page);
      page.getJobsList().stream().filter(selection::keeps).forEach(jobs::add);
      request.setPageToken(page.getNextPageToken());
    }
    return ArrayRows.of(jobs, selection);
  }

  List<Job> holding() {
    return jobs(JobSelection.of(List.of(), JobStates.HOLDING));
  }

  List<Node> nodes() {
    List<Node> nodes = new ArrayList<>();
    ListNodesRequest.Builder request = ListNodesRequest.newBuilder().setPageSize(PAGE_SIZE);
    do {
      ListNodesResponse page =
          NodeServiceGrpc.newBlockingStub(channel)
              .withDeadlineAfter(DEADLINE)
              .listNodes(request.build());
      memory.addAnswer(page);
      nodes.addAll(page.getNodesList());
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return NodeFacts.named("ALL", nodes);
  }

  Node node(String name) {
    return NodeServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(DEADLINE)
        .getNode(GetNodeRequest.newBuilder().setName(name).build());
  }

  List<Partition> partitions() {
    return partitionStub()
        .listPartitions(ListPartitionsRequest.getDefaultInstance())
        .getPartitionsList();
  }

  Partition partition(String name) {
    return partitionStub().getPartition(GetPartitionRequest.newBuilder().setName(name).build());
  }

  List<Reservation> reservations() {
    return ReservationServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(DEADLINE)
        .listReservations(ListReservationsRequest.getDefaultInstance())
        .getReservationsList();
  }

  Policy policy() {
    return PolicyServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(DEADLINE)
        .getPolicy(GetPolicyRequest.getDefaultInstance());
  }

  Scheduler scheduler() {
    return SchedulerServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(DEADLINE)
        .getScheduler(GetSchedulerRequest.getDefaultInstance());
  }

  private PartitionServiceGrpc.PartitionServiceBlockingStub partitionStub() {
    return PartitionServiceGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
  }
}
