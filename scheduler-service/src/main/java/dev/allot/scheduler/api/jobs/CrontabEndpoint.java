package dev.allot.scheduler.api.jobs;

import com.google.common.util.concurrent.Striped;
import com.google.protobuf.Empty;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Crontab;
import dev.allot.api.v1.CrontabEntry;
import dev.allot.api.v1.CrontabServiceGrpc;
import dev.allot.api.v1.DeleteCrontabRequest;
import dev.allot.api.v1.GetCrontabRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.SetCrontabRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.mapping.JobAttributes;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.followers.crontabs.CronRunner;
import dev.allot.scheduler.followers.crontabs.CronSchedule;
import dev.allot.scheduler.followers.crontabs.CrontabTable;
import dev.allot.scheduler.leader.Leader;
import dev.allot.slurm.submit.sbatch.Directives;
import io.grpc.stub.StreamObserver;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.springframework.grpc.server.service.GrpcService;

/** The methods for crontabs. */
@GrpcService
class CrontabEndpoint extends CrontabServiceGrpc.CrontabServiceImplBase {
  private static final int MAX_ENTRIES = 1000;
  private static final int MAX_TEXT_BYTES = 1 << 20;
  private static final int MAX_SCHEDULE = 512;

  private final CrontabTable table;
  private final CronRunner runner;
  private final JobIntake intake;
  private final Leader leader;
  private final InstantSource clock;
  private final Striped<Lock> owners = Striped.lock(64);

  CrontabEndpoint(
      CrontabTable table, CronRunner runner, JobIntake intake, Leader leader, InstantSource clock) {
    this.table = table;
    this.runner = runner;
    this.intake = intake;
    this.leader = leader;
    this.clock = clock;
  }

  @Override
  public void getCrontab(GetCrontabRequest request, StreamObserver<Crontab> observer) {
    String owner = owner(request.getOwner());
    runner.catchUp(owner);
    Replies.reply(observer, table.find(owner).orElse(Crontab.getDefaultInstance()));
  }

  @Override
  public void setCrontab(SetCrontabRequest request, StreamObserver<Crontab> observer) {
    String owner = Caller.current().name();
    List<SubmitJobRequest> requests = requests(request);
    Lock lock = owners.get(owner);
    lock.lock();
    try {
      List<Job> jobs =
          requests.isEmpty()
              ? List.of()
              : intake.submit(
                  requests,
                  item -> "entries[" + item + "].job.",
                  item -> request.getEntries(item).getSchedule());
      Crontab.Builder crontab =
          Crontab.newBuilder().setText(request.getText()).setTimeZone(request.getTimeZone());
      for (int item = 0; item < jobs.size(); item++) {
        CrontabEntry entry = request.getEntries(item);
        crontab.addEntries(entry.toBuilder().clearJob().setJobId(jobs.get(item).getId()));
        jobs.get(item)
            .getWarningsList()
            .forEach(warning -> crontab.addWarnings("line " + entry.getLine() + ": " + warning));
      }
      table.put(owner, crontab.build());
      cancelOthers(owner, jobs);
      Replies.reply(observer, crontab.build());
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void deleteCrontab(DeleteCrontabRequest request, StreamObserver<Empty> observer) {
    String owner = owner(request.getOwner());
    Lock lock = owners.get(owner);
    lock.lock();
    try {
      table.remove(owner);
      cancelOthers(owner, List.of());
    } finally {
      lock.unlock();
    }
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  /**
   * It goes by the queue and not by the old table, so it also finds what a broken call has left.
   */
  private void cancelOthers(String owner, List<Job> kept) {
    Set<String> ids = kept.stream().map(Job::getId).collect(Collectors.toSet());
    Requester requester = new Requester(Caller.current().name(), Caller.current().isOperator());
    List<Event> cancels = new ArrayList<>();
    Committed committed = leader.committed();
    committed
        .owners()
        .visit(
            owner,
            committed.snapshot().jobs(),
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (job.state() == JobState.PENDING
                  && !ids.contains(Long.toString(job.id()))
                  && !JobAttributes.unpack(job.spec()).getSchedule().isEmpty()) {
                cancels.add(new Event.Control(job.id(), requester, Event.Verb.CANCEL));
              }
              return true;
            });
    if (!cancels.isEmpty()) {
      leader.offer(cancels);
    }
  }

  private static String owner(String named) {
    if (!named.isEmpty() && !Caller.current().actsFor(Names.name("owner", named))) {
      throw ApiErrors.denied("Only an administrator may read or remove another user's crontab.");
    }
    return named.isEmpty() ? Caller.current().name() : named;
  }

  private List<SubmitJobRequest> requests(SetCrontabRequest request) {
    if (request.getTextBytes().size() > MAX_TEXT_BYTES || request.getText().contains("\0")) {
      throw ApiErrors.invalid(
          "text", "is over 1 MiB, or is not text. Keep long commands in scripts.");
    }
    if (request.getEntriesCount() > MAX_ENTRIES) {
      throw ApiErrors.invalid("entries", "are over 1,000. Have one job do the work of several.");
    }
    long lines = 1 + request.getText().chars().filter(next -> next == '\n').count();
    List<SubmitJobRequest> requests = new ArrayList<>();
    for (CrontabEntry entry : request.getEntriesList()) {
      String prefix = "entries[" + requests.size() + "].";
      if (entry.getLine() < 1 || entry.getLine() > lines) {
        throw ApiErrors.invalid(prefix + "line", "is not a line of the text. Count them from 1.");
      }
      SubmitJobRequest job =
          SlurmNotation.read(
              prefix + "job.script",
              () ->
                  Directives.apply(entry.getJob(), clock.instant().atZone(zone(request)))
                      .request());
      if (job.hasArray()
          || job.hasBeginTime()
          || job.hasDeadline()
          || !job.getRequestId().isEmpty()) {
        throw ApiErrors.invalid(
            prefix + "job",
            "cannot be an array, or have a begin time, a deadline or a request id. Leave that out.");
      }
      requests.add(
          entry.getJob().toBuilder()
              .setBeginTime(
                  Timestamps.fromMillis(
                      first(prefix + "schedule", entry.getSchedule(), zone(request))
                          .toEpochMilli()))
              .build());
    }
    return requests;
  }

  private Instant first(String field, String schedule, ZoneId zone) {
    try {
      return CronSchedule.next(Names.text(field, schedule, MAX_SCHEDULE), clock.instant(), zone)
          .orElseThrow(
              () ->
                  ApiErrors.invalid(
                      field, ApiErrors.quote(schedule) + " never comes. Check its day and month."));
    } catch (IllegalArgumentException _) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(schedule)
              + " is no schedule. Give the minute, hour, day, month and weekday, as in 30 2 * * 1-5.");
    }
  }

  private static ZoneId zone(SetCrontabRequest request) {
    try {
      return ZoneId.of(request.getTimeZone());
    } catch (DateTimeException _) {
      throw ApiErrors.invalid(
          "timeZone", "is missing or unknown. Give one such as America/Toronto.");
    }
  }
}
