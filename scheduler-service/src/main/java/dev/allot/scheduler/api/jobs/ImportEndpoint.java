package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.ImportJobsRequest;
import dev.allot.api.v1.ImportJobsResponse;
import dev.allot.api.v1.ImportServiceGrpc;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.accounting.ChargeSender;
import dev.allot.scheduler.store.history.History;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.grpc.server.service.GrpcService;

/** Takes a site's past jobs into the history and the ledger. */
@GrpcService
class ImportEndpoint extends ImportServiceGrpc.ImportServiceImplBase {
  private static final int MAX_JOBS = 1000;

  private final Leader leader;
  private final History history;
  private final ChargeSender charges;
  private final InstantSource clock;

  ImportEndpoint(Leader leader, History history, ChargeSender charges, InstantSource clock) {
    this.leader = leader;
    this.history = history;
    this.charges = charges;
    this.clock = clock;
  }

  @Override
  public void importJobs(ImportJobsRequest request, StreamObserver<ImportJobsResponse> observer) {
    Ranges.atMost("jobs", request.getJobsCount(), MAX_JOBS);
    SortedMap<Long, List<Job>> jobs = new TreeMap<>();
    for (int index = 0; index < request.getJobsCount(); index++) {
      List<Job> attempts =
          PastJobs.read("jobs[" + index + "].", request.getJobs(index), clock.millis());
      if (jobs.put(attempts.getLast().id(), attempts) != null) {
        throw ApiErrors.invalid(
            "jobs[" + index + "].id",
            "is also an earlier job's in this call. Give its runs as earlierAttempts.");
      }
    }
    long lastId = leader.snapshot().lastJobId();
    for (Job present : history.jobs(jobs.keySet())) {
      Job given = requireNonNull(jobs.remove(present.id())).getLast();
      long apart = Math.abs(present.submitMillis() - given.submitMillis());
      boolean sameOwner = present.spec().owner().equals(given.spec().owner());
      if (sameOwner
          && apart > 0
          && apart <= Duration.ofDays(1).toMillis()
          && apart % Duration.ofMinutes(15).toMillis() == 0) {
        throw ApiErrors.alreadyExists(
            "Job %d seems to have been imported in another time zone. Give the same zone as then."
                .formatted(present.id()));
      } else if (!sameOwner || apart > 0) {
        throw ApiErrors.alreadyExists(
            "There is already another job %d. Import with an offset to the ids that is above %d."
                .formatted(present.id(), lastId));
      }
    }
    if (!request.getValidateOnly() && !jobs.isEmpty()) {
      leader.apply(new Event.Import(List.copyOf(jobs.values()), lastId));
      // A long import must not keep the charges of running jobs waiting behind its own.
      charges.drain();
    }
    Replies.reply(observer, ImportJobsResponse.newBuilder().setAdded(jobs.size()).build());
  }
}
