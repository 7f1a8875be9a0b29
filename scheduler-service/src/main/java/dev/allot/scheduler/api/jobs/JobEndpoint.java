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
import dev.allot.api.v1.NotifyJobRequest;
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
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.resources.Backend;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.Throttle;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.ResponseStream;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.followers.notices.NoticeSettings;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.RuleNotes;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.JobRef;
import dev.allot.slurm.values.Signals;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.springframework.grpc.server.service.GrpcService;

/** The job methods of the public API. */
@GrpcService
class JobEndpoint extends JobServiceGrpc.JobServiceImplBase {
  private static final int MAX_BATCH = 1000;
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
  private final JobIntake submitter;

  JobEndpoint(
      JobIntake submitter,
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
    this.submitter = submitter;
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
    Replies.reply(observer, submitter.submit(List.of(request), _ -> "").getFirst());
  }

  @Override
  public void batchSubmitJobs(
      BatchSubmitJobsRequest request, StreamObserver<BatchSubmitJobsResponse> observer) {
    if (request.getRequestsCount() == 0 || request.getRequestsCount() > MAX_BATCH) {
      throw ApiErrors.invalid(
          "requests",
          "has %,d jobs. Send 1 to 1,000 in one call.".formatted(request.getRequestsCount()));
    }
    List<Job> jobs = submitter.submit(request.getRequestsList(), item -> "requests[" + item + "].");
    Replies.reply(observer, BatchSubmitJobsResponse.newBuilder().addAllJobs(jobs).build());
  }

  @Override
  public void testJob(TestJobRequest request, StreamObserver<TestJobResponse> observer) {
    Job job = trial.test(submitter.read(request.getJob()));
    Replies.reply(observer, TestJobResponse.newBuilder().setJob(job).build());
  }

  @Override
  public void planJob(PlanJobRequest request, StreamObserver<Explanation> observer) {
    Replies.reply(observer, trial.plan(submitter.read(request.getJob())));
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
    Answer.Done done = controls.update(id, update);
    dev.allot.engine.model.jobs.Job job = done.jobs().getFirst();
    Job.Builder updated = reader.view(job);
    done.notes().values().forEach(notes -> updated.addAllWarnings(RuleNotes.warnings(notes)));
    Job given = request.getJob();
    if (!(given.getStdoutPath() + given.getStderrPath() + given.getStdinPath()).isEmpty()) {
      updated.addAllWarnings(
          Submission.withoutEffect(
              Map.of(Backend.Capability.REDIRECTION, "the paths of streams have"),
              job.spec(),
              leader.snapshot()));
    }
    if (!sendsMail && !request.getJob().getMailType().matches("(?i)|none")) {
      updated.addWarnings("the mail type has no effect: this cluster sends no mail");
    }
    Replies.reply(observer, updated.build());
  }

  @Override
  public void cancelJob(CancelJobRequest request, StreamObserver<Job> observer) {
    Replies.reply(
        observer, reader.view(controls.cancel(request.getId(), request.getReason())).build());
  }

  @Override
  public void holdJob(HoldJobRequest request, StreamObserver<Job> observer) {
    control(
        request.getId(),
        request.getReleasable() ? Event.Verb.USER_HOLD : Event.Verb.HOLD,
        observer);
  }

  @Override
  public void releaseJob(ReleaseJobRequest request, StreamObserver<Job> observer) {
    control(request.getId(), Event.Verb.RELEASE, observer);
  }

  @Override
  public void requeueJob(RequeueJobRequest request, StreamObserver<Job> observer) {
    control(
        request.getId(),
        request.getHold() ? Event.Verb.REQUEUE_HELD : Event.Verb.REQUEUE,
        observer);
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
    if (request.hasStep()) {
      if (request.getStep() < 0 || request.getScriptOnly()) {
        throw ApiErrors.invalid("step", "must be 0 or more, and cannot go with scriptOnly.");
      }
      control(request.getId(), new Event.StepSignal(request.getStep(), name), observer);
      return;
    }
    Event.Reach reach =
        request.getScriptOnly()
            ? Event.Reach.SCRIPT
            : request.getStepsOnly() ? Event.Reach.STEPS : Event.Reach.ALL;
    control(request.getId(), new Event.Signal(name, reach), observer);
  }

  @Override
  public void notifyJob(NotifyJobRequest request, StreamObserver<Job> observer) {
    String text = Printable.line(JobFields.name("message", request.getMessage()));
    control(request.getId(), new Event.Notice(text), observer);
  }

  @Override
  public void watchJobs(WatchJobsRequest request, StreamObserver<JobEvent> observer) {
    serve(observer, stream -> watch.stream(request, stream));
  }

  @Override
  public void readJobOutput(ReadJobOutputRequest request, StreamObserver<HttpBody> observer) {
    serve(observer, stream -> output.stream(request, stream));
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
