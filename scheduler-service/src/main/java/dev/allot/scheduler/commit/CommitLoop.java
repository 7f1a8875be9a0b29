package dev.allot.scheduler.commit;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of one leader's term, with no thread or clock of its own.
 *
 * <p>A batch of commands goes through the engine and into one transaction. Only after that commits
 * do readers see it, clients hear of it and nodes act on it. While a commit waits for the disk, the
 * next batch gathers, so the cost of a sync is shared by all who arrive meanwhile.
 *
 * <p>If a batch throws, the engine may be ahead of storage or behind it, and this loop must be
 * dropped. A new one under a new epoch reads back what really happened.
 */
public final class CommitLoop {
  /** How soon to look again whether the nodes have caught up. */
  private static final long BEHIND_MILLIS = 20;

  private final Store store;
  private final StandbyCopy standbyCopy;
  private final long epoch;
  private final Consumer<Committed> readers;
  private final Engine engine;
  private final PassPacer passPacer = new PassPacer();
  private final JobsByOwner jobsByOwner = new JobsByOwner();
  private Store.Mark mark;
  private long lastJobId;
  private long lastChange;
  private boolean restored;
  private long wakeMillis;
  private long ranMillis;
  private @Nullable OrderSink nodes;

  /** Recovers from the store, and shows readers what it found. */
  public CommitLoop(
      EngineSettings settings,
      Store store,
      StandbyCopy standbyCopy,
      long epoch,
      Consumer<Committed> readers,
      long nowMillis) {
    this.store = store;
    this.standbyCopy = standbyCopy;
    this.epoch = epoch;
    this.readers = readers;
    Store.State state = store.load();
    StandbyCopy.Copy copy = standbyCopy.catchUp(store);
    List<Job> jobs = new ArrayList<>(copy.jobs().size());
    copy.jobs().visit(0, Long.MAX_VALUE, false, jobs::add);
    this.engine = new Engine(settings, state.policy(), jobs, state.lastJobId());
    jobsByOwner.follow(jobs);
    this.mark = copy.mark();
    engine.apply(state.accounts(), nowMillis);
    for (Job parent : EndedJobLoader.of(engine.missingParents(), copy.jobs(), store::findById)) {
      engine.apply(new Event.Recall(parent), nowMillis);
    }
    this.lastJobId = state.lastJobId();
    this.lastChange = state.lastChange();
    this.restored = state.restored();
    if (restored) {
      jobs.stream()
          .filter(job -> job.state() == JobState.PENDING)
          .forEach(job -> hold(job, nowMillis));
      commit(List.of(), _ -> true, nowMillis);
    }
    readers.accept(new Committed(engine.snapshot(), jobsByOwner, lastChange));
  }

  /** When to run a batch even if no command comes. */
  public long wakeMillis() {
    return wakeMillis;
  }

  /** Whether that time has come, or the clock has been set back so that it says nothing. */
  public boolean isDue(long nowMillis) {
    return nowMillis >= wakeMillis || nowMillis < ranMillis;
  }

  /** Runs a batch, which may be empty. */
  public void run(List<Command> commands, long nowMillis) {
    run(commands, _ -> true, nowMillis);
  }

  /**
   * The same for some of the commands. The rest are left as they are.
   *
   * @param takes asked of each index in turn, and last of the one past the end
   */
  public void run(List<Command> commands, IntPredicate takes, long nowMillis) {
    try {
      wakeMillis = commit(commands, takes, nowMillis);
      ranMillis = nowMillis;
    } catch (RuntimeException failure) {
      commands.forEach(command -> command.answer().completeExceptionally(failure));
      throw failure;
    }
  }

  /** A job that was waiting in a backup may have run since, which only its owner can tell. */
  private void hold(Job job, long nowMillis) {
    engine.apply(
        new Event.Control(
            job.id(), new Requester(job.spec().owner(), false, false), Event.Verb.HOLD),
        nowMillis);
  }

  private long commit(List<Command> offered, IntPredicate takes, long nowMillis) {
    Batch batch = new Batch(engine, store, offered, nowMillis);
    List<Command> commands = new ArrayList<>();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i <= offered.size(); i++) {
      if (takes.test(i) && i < offered.size()) {
        commands.add(offered.get(i));
        outcomes.add(batch.apply(offered.get(i)));
      }
    }
    commands.forEach(passPacer::hear);
    long workBefore = engine.work();
    boolean behind = nodes != null && nodes.isBehind();
    Decisions decisions = engine.decide(nowMillis, !behind && passPacer.allows(nowMillis));
    if (engine.work() > workBefore) {
      passPacer.passed(engine.work() - workBefore, !decisions.orders().isEmpty(), nowMillis);
    }
    batch.decided(decisions);

    Snapshot snapshot = engine.snapshot();
    if (restored || !decisions.changesNothing()) {
      mark = new Store.Mark(mark.number() + 1, nowMillis);
      store.commit(
          new Store.Commit(
              epoch, mark, decisions, lastJobId, lastChange + 1, batch.contents(), restored));
      lastChange += decisions.changes().size();
      lastJobId = snapshot.lastJobId();
      restored = false;
      jobsByOwner.follow(decisions.jobs());
      standbyCopy.committed(new StandbyCopy.Copy(snapshot.jobs(), mark));
    }
    readers.accept(new Committed(snapshot, jobsByOwner, lastChange));
    if (nodes != null && !decisions.orders().isEmpty()) {
      nodes.send(decisions.orders());
    }
    for (int i = 0; i < commands.size(); i++) {
      if (commands.get(i) instanceof Command.Attach attach) {
        nodes = attach.sink();
        nodes.sync(engine.jobsOnNodes());
      }
      commands.get(i).answer().complete(batch.answer(outcomes.get(i), snapshot.jobs()));
    }
    return Math.max(
        decisions.wakeMillis(), behind ? nowMillis + BEHIND_MILLIS : passPacer.nextMillis());
  }
}
