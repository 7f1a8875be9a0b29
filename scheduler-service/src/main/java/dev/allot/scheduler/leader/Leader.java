package dev.allot.scheduler.leader;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.platform.lease.Leadership;
import dev.allot.platform.lease.TermListener;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.CommitLoop;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.commit.StandbyCopy;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.links.nodes.LaunchCredentials;
import dev.allot.scheduler.links.nodes.NodeLink;
import dev.allot.scheduler.links.nodes.OrderEncoder;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.AccessStore;
import dev.allot.scheduler.store.ActivityTable;
import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Connects the API to the writer. It passes commands to it, and hands out its latest snapshot. Both
 * fail with UNAVAILABLE unless this replica is the leader.
 */
@Component
public class Leader implements TermListener {
  private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(30);
  private static final Duration STANDBY_POLL = Duration.ofMillis(500);
  private static final Duration LONGEST_NAP = Duration.ofSeconds(1);

  /**
   * A waiting command costs one permit, and one more for each 16 KiB of scripts: 256 MiB in all.
   */
  private static final int PERMITS = 16_384;

  private static final int PERMITS_OF_A_USER = PERMITS / 2;
  private static final int BYTES_PER_PERMIT = 16 << 10;

  private final EngineSettings settings;
  private final Store store;
  private final StandbyCopy standbyCopy = new StandbyCopy();
  private final Contents contents;
  private final LaunchCredentials access;
  private final ServiceChannels peers;
  private final AccessStore shutOut;
  private final ActivityTable activity;
  private final InstantSource clock;
  private final WriterMetrics metrics;
  private final Leadership leadership;
  private final Semaphore room = new Semaphore(PERMITS);
  private final LoadingCache<String, Semaphore> roomOfUsers =
      CacheBuilder.newBuilder()
          .weakValues()
          .build(CacheLoader.from(() -> new Semaphore(PERMITS_OF_A_USER)));

  /** Why the last write failed, as a sentence with a space after it. Empty once one succeeds. */
  private final AtomicReference<String> trouble = new AtomicReference<>("");

  private volatile @Nullable Term term;

  Leader(
      SchedulerSettings settings,
      Store store,
      TaskRunner tasks,
      MeterRegistry meters,
      Contents contents,
      LaunchCredentials access,
      ServiceChannels peers,
      AccessStore shutOut,
      ActivityTable activity,
      DataSource database,
      InstantSource clock,
      LeaderRoute route,
      WriterMetrics metrics) {
    this.settings = settings.engine();
    this.store = metrics.measuring(store);

    this.contents = contents;
    this.access = access;
    this.peers = peers;
    this.shutOut = shutOut;
    this.activity = activity;
    this.clock = clock;
    this.metrics = metrics;
    this.leadership = new Leadership(database, route, this);
    tasks.every(
        STANDBY_POLL,
        "The standby's copy of the queue falls behind",
        () -> {
          if (route.standsBy()) {
            standbyCopy.catchUp(store);
          }
        });
    Gauge.builder("allot.standby.jobs", () -> route.standsBy() ? standbyCopy.size() : 0)
        .description("The jobs that a standby scheduler has in memory")
        .register(meters);
  }

  public Leadership leadership() {
    return leadership;
  }

  @Override
  public void termBegan(long epoch) {
    LOG.info("Leading under epoch {}", epoch);
    Term begun = new Term(epoch, clock, metrics, trouble::set);
    // First of all, so that no job of theirs starts before the engine knows.
    begun.post(new Command.Apply(new Event.SetDisabled(shutOut.disabled())));
    term = begun;
    NodeLink link =
        new NodeLink(
            peers,
            new OrderEncoder(epoch, contents, job -> access.additions(job, snapshot().policy())),
            begun::post,
            activity::offer);
    Thread.ofPlatform()
        .name("writer")
        .daemon()
        .start(
            () -> {
              try {
                begun.run(
                    readers ->
                        new CommitLoop(
                            settings, store, standbyCopy, epoch, readers, clock.millis()),
                    link);
              } finally {
                leadership.resign(epoch);
              }
            });
  }

  @Override
  public void termEnded() {
    LOG.info("No longer leading");
    requireNonNull(term).end();
    term = null;
  }

  /** What is committed, if this replica has recovered and no other can have taken over. */
  public Optional<Committed> committedIfLeading() {
    return Optional.ofNullable(term).filter(_ -> leadership.isCertain()).map(Term::committed);
  }

  /** The present term's epoch, if this replica leads and has recovered. */
  public Optional<Long> epochIfLeading() {
    return Optional.ofNullable(term)
        .filter(present -> present.committed() != null)
        .map(Term::epoch);
  }

  public Committed committed() {
    return committedIfLeading().orElseThrow(this::notLeading);
  }

  public Snapshot snapshot() {
    return committed().snapshot();
  }

  /** What is committed once it differs from {@code seen}, or after a second in any case. */
  public Committed next(Committed seen) throws InterruptedException {
    presentTerm().awaitNewer(seen, LONGEST_NAP);
    return committed();
  }

  /** Has the writer apply an event, and returns its jobs once they are on disk. */
  public List<Job> apply(Event event) {
    return answer(event).jobs();
  }

  /** The same, with what the site's rules did. */
  public Answer.Done answer(Event event) {
    return execute(new Command.Apply(event), 1, _ -> "");
  }

  /**
   * Has the writer admit jobs, and returns them once they are on disk.
   *
   * @param fieldPrefix what stands before a field's name in a refusal of the job with this index
   */
  public Answer.Done submit(List<Command.NewJob> jobs, IntFunction<String> fieldPrefix) {
    int bytes =
        jobs.stream()
            .flatMap(job -> job.contents().stream())
            .mapToInt(content -> content.data().size())
            .sum();
    return execute(new Command.Submit(jobs), 1 + bytes / BYTES_PER_PERMIT, fieldPrefix);
  }

  /** Has the writer apply events, in as few batches as it can, and returns what came of each. */
  public List<Answer> offer(List<Event> events) {
    return answers(events.stream().<Command>map(Command.Apply::new).toList(), events.size());
  }

  private Answer.Done execute(Command command, int permits, IntFunction<String> fieldPrefix) {
    return switch (answers(List.of(command), permits).getFirst()) {
      case Answer.Done done -> done;
      case Answer.Refused(Outcome.Refused refusal) ->
          throw RefusalErrors.error(refusal, fieldPrefix.apply(refusal.item()));
    };
  }

  private List<Answer> answers(List<Command> commands, int permits) {
    Term present = presentTerm();
    String sender = Caller.currentName();
    Semaphore own = roomOfUsers.getUnchecked(sender);
    int ownPermits = sender.equals(CommandQueue.SYSTEM) ? 0 : Math.min(permits, PERMITS_OF_A_USER);
    if (!own.tryAcquire(ownPermits)) {
      throw ApiErrors.exhausted("You have too many requests waiting. Try again shortly.");
    }
    if (!room.tryAcquire(permits)) {
      own.release(ownPermits);
      throw ApiErrors.exhausted("The scheduler has too many requests waiting. Try again shortly.");
    }
    CompletableFuture<Void> all =
        CompletableFuture.allOf(
                commands.stream().map(Command::answer).toArray(CompletableFuture<?>[]::new))
            .whenComplete(
                (_, _) -> {
                  room.release(permits);
                  own.release(ownPermits);
                });
    commands.forEach(command -> present.post(sender, command));
    try {
      all.get(LONGEST_ANSWER.toMillis(), TimeUnit.MILLISECONDS);
      trouble.set("");
      return commands.stream().map(command -> command.answer().join()).toList();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw notLeading();
    } catch (ExecutionException | TimeoutException | CancellationException _) {
      throw ApiErrors.unavailable(
          trouble.get()
              + "The scheduler could not confirm the change, which may or may not have been stored. Try"
              + " again shortly; a submission with the same request id is never queued twice.");
    }
  }

  private Term presentTerm() {
    Term present = term;
    if (present == null) {
      throw notLeading();
    }
    return present;
  }

  private StatusRuntimeException notLeading() {
    return ApiErrors.unavailable(
        trouble.get()
            + "This scheduler is not leading: it is starting, or has lost its database."
            + " Try again shortly.");
  }
}
