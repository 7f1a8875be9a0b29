package dev.allot.scheduler.api.jobs;

import com.google.api.HttpBody;
import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.BatchSubmitJobsResponse;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.ExplainJobRequest;
import dev.allot.api.v1.Explanation;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.HoldJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.PlanJobRequest;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.ReleaseJobRequest;
import dev.allot.api.v1.RequeueJobRequest;
import dev.allot.api.v1.ResumeJobRequest;
import dev.allot.api.v1.SignalJobRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.SuspendJobRequest;
import dev.allot.api.v1.TestJobRequest;
import dev.allot.api.v1.TestJobResponse;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.Throttle;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.ResponseStream;
import dev.allot.scheduler.followers.notices.NoticeSettings;
import dev.allot.scheduler.followers.profiles.ProfileTable;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.UserTable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.JobRef;
import dev.allot.slurm.values.Signals;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.springframework.grpc.server.service.GrpcService;

/** The job methods of the public API. */
@GrpcService
class JobEndpoint extends JobServiceGrpc.JobServiceImplBase {
  private static final int MAX_BATCH = 1000;
  private static final int MAX_NODE_NAMES = 2_000_000;
  private static final int MAX_STREAMS = 2000;

  private final Leader leader;
  private final JobReader reader;
  private final JobFinder finder;
  private final JobControl controls;
  private final JobForecasts trial;
  private final JobWatch watch;
  private final JobOutput output;
  private final boolean sendsMail;
  private final Semaphore streams = new Semaphore(MAX_STREAMS);
  private final Throttle throttle;
  private final UserTable users;
  private final ProfileTable profiles;

  JobEndpoint(
      UserTable users,
      ProfileTable profiles,
      Leader leader,
      JobReader reader,
      JobFinder finder,
      JobControl controls,
      JobForecasts trial,
      JobWatch watch,
      JobOutput output,
      Throttle throttle,
      NoticeSettings notices) {
    this.throttle = throttle;
    this.users = users;
    this.profiles = profiles;
    this.sendsMail = notices.sendsMail();
    this.leader = leader;
    this.reader = reader;
    this.finder = finder;
    this.controls = controls;
    this.trial = trial;
    this.watch = watch;
    this.output = output;
  }

  @Override
  public void submitJob(SubmitJobRequest request, StreamObserver<Job> observer) {
    Replies.reply(observer, submit(List.of(request), _ -> "").getFirst());
  }

  @Override
  public void batchSubmitJobs(
      BatchSubmitJobsRequest request, StreamObserver<BatchSubmitJobsResponse> observer) {
    if (request.getRequestsCount() == 0 || request.getRequestsCount() > MAX_BATCH) {
      throw ApiErrors.invalid(
          "requests",
          "has %,d jobs. Send 1 to 1,000 in one call.".formatted(request.getRequestsCount()));
    }
    List<Job> jobs = submit(request.getRequestsList(), item -> "requests[" + item + "].");
    Replies.reply(observer, BatchSubmitJobsResponse.newBuilder().addAllJobs(jobs).build());
  }

  @Override
  public void testJob(TestJobRequest request, StreamObserver<TestJobResponse> observer) {
    Job job = trial.test(read(request.getJob()));
    Replies.reply(observer, TestJobResponse.newBuilder().setJob(job).build());
  }

  @Override
  public void planJob(PlanJobRequest request, StreamObserver<Explanation> observer) {
    Replies.reply(observer, trial.plan(read(request.getJob())));
  }

  @Override
  public void explainJob(ExplainJobRequest request, StreamObserver<Explanation> observer) {
    Replies.reply(observer, trial.explain(JobName.read("id", request.getId())));
  }

  @Override
  public void batchControlJobs(
      BatchControlJobsRequest request, StreamObserver<BatchControlJobsResponse> observer) {
    Replies.reply(observer, controls.applyToAll(request));
  }

  @Override
  public void getJob(GetJobRequest request, StreamObserver<Job> observer) {
    Replies.reply(observer, reader.get(request));
  }

  @Override
  public void listJobs(ListJobsRequest request, StreamObserver<ListJobsResponse> observer) {
    Replies.reply(observer, reader.list(request));
  }

  @Override
  public void updateJob(UpdateJobRequest request, StreamObserver<Job> observer) {
    String id = request.getJob().getId();
    JobRef ref = SlurmNotation.read("job.id", () -> JobRef.parse(id));
    // Of several tasks, the first stands for what they all have now.
    JobName first =
        new JobName(ref.id(), ref.tasks() == null ? IndexSet.NONE : ref.tasks().nextSetBit(0));
    Event.Update update = JobUpdates.read(request, finder.find(first));
    finder.requireSeen(update.dependencies(), leader.snapshot());
    control(id, update, observer);
  }

  @Override
  public void cancelJob(CancelJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Verb.CANCEL, observer);
  }

  @Override
  public void holdJob(HoldJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Verb.HOLD, observer);
  }

  @Override
  public void releaseJob(ReleaseJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Verb.RELEASE, observer);
  }

  @Override
  public void requeueJob(RequeueJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Verb.REQUEUE, observer);
  }

  @Override
  public void suspendJob(SuspendJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Suspension.SUSPEND, observer);
  }

  @Override
  public void resumeJob(ResumeJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Suspension.RESUME, observer);
  }

  @Override
  public void signalJob(SignalJobRequest request, StreamObserver<Job> observer) {
    String name;
    try {
      name = Signals.name(request.getSignal());
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("signal", String.valueOf(e.getMessage()));
    }
    if (request.getScriptOnly() && request.getStepsOnly()) {
      throw ApiErrors.invalid("stepsOnly", "cannot go with scriptOnly. Set one, or neither.");
    }
    Event.Reach reach =
        request.getScriptOnly()
            ? Event.Reach.SCRIPT
            : request.getStepsOnly() ? Event.Reach.STEPS : Event.Reach.ALL;
    control(request.getId(), new Event.Signal(name, reach), observer);
  }

  @Override
  public void watchJobs(WatchJobsRequest request, StreamObserver<JobEvent> observer) {
    serve(observer, stream -> watch.stream(request, stream));
  }

  @Override
  public void readJobOutput(ReadJobOutputRequest request, StreamObserver<HttpBody> observer) {
    serve(observer, stream -> output.stream(request, stream));
  }

  private Submission read(SubmitJobRequest request) {
    Submission submission = Submission.read(request, Caller.current(), sendsMail, "");
    finder.requireSeen(submission.job().submission().dependencies(), leader.snapshot());
    return submission.with(profiles.attacher(leader.snapshot().policy()));
  }

  private List<Job> submit(List<SubmitJobRequest> requests, IntFunction<String> prefix) {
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
          Submission.read(request, Caller.current(), sendsMail, itemPrefix, invocations));
      Constraints constraints = submissions.getLast().constraints();
      nodeNames += constraints.listed().size() + constraints.excluded().size();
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
    return leader.submit(submissions.stream().map(Submission::job).toList(), prefix).stream()
        .map(
            job -> {
              Submission one = asked.next();
              return reader
                  .view(job)
                  .addAllWarnings(one.warningsFor(job.spec(), snapshot))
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

  private void control(String id, Event.Action action, StreamObserver<Job> observer) {
    Replies.reply(observer, reader.view(controls.apply(id, action)).build());
  }

  private <A> void serve(StreamObserver<A> observer, ResponseStream.Producer<A> producer) {
    ResponseStream.serve(
        observer,
        stream -> {
          Runnable close = throttle.openStream();
          try {
            produce(stream, producer);
          } finally {
            close.run();
          }
        });
  }

  private <A> void produce(ResponseStream<A> stream, ResponseStream.Producer<A> producer)
      throws InterruptedException {
    if (!streams.tryAcquire()) {
      throw ApiErrors.exhausted(
          "2,000 watches and output streams are open. Close some, or try again later.");
    }
    try {
      producer.produce(stream);
    } finally {
      streams.release();
    }
  }
}
