package dev.allot.scheduler.api.doctor;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.GetSchedulerRequest;
import dev.allot.api.v1.Scheduler;
import dev.allot.api.v1.SchedulerServiceGrpc;
import dev.allot.engine.Snapshot;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.WriterMetrics;
import dev.allot.scheduler.settings.SchedulerSettings;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.Objects;
import org.springframework.grpc.server.service.GrpcService;

/** Tells any user the scheduler's own settings and counts. */
@GrpcService
class SchedulerEndpoint extends SchedulerServiceGrpc.SchedulerServiceImplBase {
  private final Leader leader;
  private final WriterMetrics metrics;
  private final SchedulerSettings settings;
  private final long startMillis;

  SchedulerEndpoint(
      Leader leader, WriterMetrics metrics, SchedulerSettings settings, InstantSource clock) {
    this.leader = leader;
    this.metrics = metrics;
    this.settings = settings;
    startMillis = clock.millis();
  }

  @Override
  public void getScheduler(GetSchedulerRequest request, StreamObserver<Scheduler> observer) {
    Snapshot snapshot = leader.snapshot();
    Replies.reply(
        observer,
        metrics
            .counts()
            .setVersion(
                Objects.requireNonNullElse(
                    getClass().getPackage().getImplementationVersion(), "(not packaged)"))
            .setStartTime(Timestamps.fromMillis(startMillis))
            .setUnixUser(System.getProperty("user.name"))
            .setMaxActiveJobs(settings.maxActiveJobs())
            .setLastJobId(snapshot.lastJobId())
            .setPendingJobs(snapshot.jobs().size() - snapshot.jobsOnNodes())
            .setRunningJobs(snapshot.jobsOnNodes())
            .setPlannedJobs(snapshot.waits().plannedStarts().size())
            .build());
  }
}
