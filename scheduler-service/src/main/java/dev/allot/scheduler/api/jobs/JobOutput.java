package dev.allot.scheduler.api.jobs;

import com.google.api.HttpBody;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputRequest;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Run;
import dev.allot.mapping.JobAttributes;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.ResponseStream;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import org.springframework.stereotype.Component;

/** Relays a job's output file from the node that ran its script. */
@Component
record JobOutput(Leader leader, JobFinder finder, ServiceChannels peers, InstantSource clock) {
  private static final Duration LONGEST_LAUNCH = Duration.ofSeconds(10);

  void stream(ReadJobOutputRequest request, ResponseStream<HttpBody> stream)
      throws InterruptedException {
    if (request.getOffset() < 0) {
      throw ApiErrors.invalid("offset", "is negative. Give the number of bytes already read.");
    }
    Job job = awaitStart(JobName.read("id", request.getId()), request.getFollow(), stream);
    String workload = JobAttributes.unpack(job.spec()).getWorkload();
    if (!workload.isEmpty()) {
      throw ApiErrors.precondition(
          "Job %s stands for %s in Kubernetes. Read its output with kubectl logs."
              .formatted(job.label(), workload));
    }
    Run run = job.run();
    if (run == null || run.paths() == null) {
      throw ApiErrors.precondition(noOutput(job));
    }
    OutputQuery query =
        OutputQuery.newBuilder()
            .setNode(run.parts().getFirst().node())
            .setRun(RunId.newBuilder().setJob(job.id()).setAttempt(job.attempt()))
            .setOwner(job.spec().owner())
            .setPath(request.getStderr() ? run.paths().stderr() : run.paths().stdout())
            .setOffset(request.getOffset())
            .setFollow(request.getFollow() && job.state().holdsNodes())
            .build();
    try {
      Iterator<ReadOutputResponse> chunks =
          NodeControlServiceGrpc.newBlockingStub(peers.output().channel())
              .withCallCredentials(peers.identity())
              .readOutput(ReadOutputRequest.newBuilder().setQuery(query).build());
      while (chunks.hasNext()) {
        stream.send(
            HttpBody.newBuilder()
                .setContentType("text/plain")
                .setData(chunks.next().getData())
                .build());
      }
    } catch (StatusRuntimeException failure) {
      throw peers.output().explain(failure);
    }
  }

  /** A job that is being launched is waited for briefly even when the caller does not follow. */
  private Job awaitStart(JobName name, boolean follow, ResponseStream<HttpBody> stream)
      throws InterruptedException {
    Instant patience = clock.instant().plus(LONGEST_LAUNCH);
    Committed committed = leader.committed();
    while (true) {
      Job job = finder.findOwn(name, "output");
      if (job.array() != null) {
        throw ApiErrors.precondition(
            "Job %d is an array, and each task has its own output. Name one, such as %d_%d."
                .formatted(job.id(), job.id(), job.array().all().ceiling(0)));
      }
      boolean launching = job.state().holdsNodes() && !job.presentRun().isConfirmed();
      boolean wait =
          follow
              ? launching || job.state() == JobState.PENDING
              : launching && clock.instant().isBefore(patience);
      if (!wait) {
        return job;
      }
      committed = leader.next(committed);
      stream.checkOpen();
    }
  }

  private static String noOutput(Job job) {
    JobEnd ending = job.ending();
    return ending == null
        ? "Job " + job.label() + " has not started, so it has no output yet. Follow it to wait."
        : "Job %s ended as %s before its script started, so it has no output. %s"
            .formatted(job.label(), job.state().slurmName(), ending.reason().message())
            .strip();
  }
}
