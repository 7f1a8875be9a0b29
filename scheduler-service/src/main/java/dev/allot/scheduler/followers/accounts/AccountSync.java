package dev.allot.scheduler.followers.accounts;

import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.mapping.accounts.AccountMessages;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.links.accounting.ChargeSender;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.StoredAccounts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Keeps the leader's engine up to date with the accounting service. One thread reads the whole tree
 * of accounts each time, so trees are applied in the order in which they were read. All who ask for
 * a reading while one is under way share the next.
 */
@Component
public class AccountSync {

  private static final Duration NAP = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  /** The last pull that succeeded. */
  private record Pull(long epoch, RankingAmounts capacity, long millis) {}

  private final Leader leader;
  private final ServiceChannels peers;
  private final ChargeSender chargeSender;
  private final StoredAccounts copy;
  private final InstantSource clock;
  private final long intervalMillis;
  private final Timer pulls;

  private final Task task;
  private final AtomicBoolean requested = new AtomicBoolean();

  private volatile @Nullable Pull last;

  AccountSync(
      Leader leader,
      ServiceChannels peers,
      ChargeSender chargeSender,
      StoredAccounts copy,
      SchedulerSettings settings,
      InstantSource clock,
      MeterRegistry meters,
      TaskRunner tasks) {
    this.leader = leader;
    this.peers = peers;
    this.chargeSender = chargeSender;
    this.copy = copy;
    this.clock = clock;
    intervalMillis = settings.accountsInterval().toMillis();
    pulls =
        Timer.builder("allot.accounts.pulls")
            .description("Readings of accounting's tree, until the engine has it")
            .register(meters);
    task =
        tasks.every(NAP, "Jobs are admitted and ranked by the accounts last read", this::pullIfDue);
    Gauge.builder("allot.accounts.failing", () -> task.isFailing() ? 1 : 0)
        .description("1 while accounts cannot be read from the accounting service")
        .register(meters);
  }

  /** Asks for a pull, and does not wait. */
  public void wake() {
    requested.set(true);
    task.wake();
  }

  /**
   * Waits for a pull that begins after this call. If that fails, it is made again in the
   * background.
   */
  public void refresh() {
    requested.set(true);
    task.runAndWait(LONGEST_WAIT);
  }

  /** Makes sure that accounting knows what the nodes have. */
  public void reportCapacity() {
    Pull known = last;
    if (!task.isFailing() && (known == null || !known.capacity().equals(capacity()))) {
      refresh();
    }
  }

  private void pullIfDue() {
    boolean wanted = requested.getAndSet(false);
    leader.epochIfLeading().filter(epoch -> wanted || isDue(epoch)).ifPresent(this::pull);
  }

  private boolean isDue(long epoch) {
    Pull known = last;
    return task.isFailing()
        || known == null
        || known.epoch() != epoch
        || Math.abs(clock.millis() - known.millis()) >= intervalMillis
        || !known.capacity().equals(capacity());
  }

  private void pull(long epoch) {
    Timer.Sample sample = Timer.start();
    RankingAmounts capacity = capacity();
    long beganMillis = clock.millis();
    // With a new tree the engine forgets the charges that it has counted itself.
    long countedMillis = chargeSender.drain() ? beganMillis : 0;
    AccountTree tree = read(capacity);
    Event.SetAccounts accounts = AccountMessages.event(tree, countedMillis);
    copy.write(epoch, tree);
    leader.apply(accounts);
    last = new Pull(epoch, capacity, clock.millis());
    sample.stop(pulls);
  }

  private AccountTree read(RankingAmounts capacity) {
    ReadAccountsRequest request =
        ReadAccountsRequest.newBuilder().setCores(capacity.cpu()).setRgus(capacity.gpu()).build();
    return peers
        .accounting()
        .call(
            AccountFeedServiceGrpc::newBlockingStub,
            peers.identity(),
            stub -> {
              AccountTree.Builder tree = AccountTree.newBuilder();
              stub.readAccounts(request).forEachRemaining(tree::mergeFrom);
              return tree.build();
            });
  }

  private RankingAmounts capacity() {
    Snapshot snapshot = leader.snapshot();
    return snapshot.accounts().programme().tariff().capacity(snapshot.nodes());
  }
}
