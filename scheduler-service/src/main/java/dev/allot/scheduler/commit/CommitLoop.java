package dev.allot.scheduler.commit;

import dev.allot.engine.Decisions;
import dev.allot.engine.Engine;
import dev.allot.engine.Event;
import dev.allot.engine.Outcome;
import dev.allot.engine.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
  private final Store store;
  private final long epoch;
  private final Consumer<Committed> readers;
  private final Engine engine;
  private long lastChange;
  private @Nullable OrderSink nodes;

  /** Recovers from the store, and shows readers what it found. */
  public CommitLoop(
      Engine.Settings settings,
      Store store,
      long epoch,
      Consumer<Committed> readers,
      long nowMillis) {
    this.store = store;
    this.epoch = epoch;
    this.readers = readers;
    Store.State state = store.load();
    this.engine = new Engine(settings, state.policy(), state.jobs(), state.lastJobId());
    engine.apply(new Event.SetAccounts(state.accounts()), nowMillis);
    this.lastChange = state.lastChange();
    readers.accept(new Committed(engine.snapshot(), lastChange));
  }

  /** Runs a batch, which may be empty, and says when to run one even if no command comes. */
  public long run(List<Command> commands, long nowMillis) {
    try {
      return commit(commands, nowMillis);
    } catch (RuntimeException failure) {
      commands.forEach(command -> command.answer().completeExceptionally(failure));
      throw failure;
    }
  }

  private long commit(List<Command> commands, long nowMillis) {
    Batch batch = new Batch(engine, store, commands, nowMillis);
    List<Outcome> outcomes = new ArrayList<>();
    commands.forEach(command -> outcomes.add(batch.apply(command)));
    Decisions decisions = engine.decide(nowMillis);
    batch.decided(decisions);

    if (!decisions.changesNothing()) {
      store.commit(new Store.Commit(epoch, decisions, lastChange + 1, batch.contents()));
      lastChange += decisions.changes().size();
    }

    Snapshot snapshot = engine.snapshot();
    readers.accept(new Committed(snapshot, lastChange));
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
    return decisions.wakeMillis();
  }
}
