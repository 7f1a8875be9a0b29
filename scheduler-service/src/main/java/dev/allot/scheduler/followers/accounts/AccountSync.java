package dev.allot.scheduler.followers.accounts;

import com.google.common.collect.Queues;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.links.accounting.ChargeSender;
import dev.allot.scheduler.mapping.AccountMessages;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.StoredAccounts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * Keeps the leader's engine up to date with accounting. One thread makes every pull, so trees are
 * applied in the order in which they were read, and all who ask during one pull share the next.
 */
@Component
public class AccountSync implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(AccountSync.class);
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

  /**
   * One latch for each caller who waits for a pull that has yet to begin. The limits on calls in
   * progress bound them, and each pull takes all.
   */
  private final BlockingQueue<CountDownLatch> requests = new LinkedBlockingQueue<>();

  private volatile @Nullable Pull last;
  private volatile boolean running;
  private volatile boolean failing;

  AccountSync(
      Leader leader,
      ServiceChannels peers,
      ChargeSender chargeSender,
      StoredAccounts copy,
      SchedulerSettings settings,
      InstantSource clock,
      MeterRegistry meters) {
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
    Gauge.builder("allot.accounts.failing", () -> failing ? 1 : 0)
        .description("1 while accounts cannot be read from the accounting service")
        .register(meters);
  }

  /** Asks for a pull, and does not wait. */
  public void wake() {
    requests.add(new CountDownLatch(1));
  }

  /**
   * Waits for a pull that begins after this call. If that fails, it is made again in the
   * background.
   */
  public void refresh() {
    CountDownLatch done = new CountDownLatch(1);
    requests.add(done);
    boolean _ = Uninterruptibles.awaitUninterruptibly(done, LONGEST_WAIT);
  }

  /** Makes sure that accounting knows what the nodes have. */
  public void reportCapacity() {
    Pull known = last;
    if (!failing && (known == null || !known.capacity().equals(capacity()))) {
      refresh();
    }
  }

  @Override
  public void start() {
    running = true;
    Thread.ofPlatform().name("accounts").daemon().start(this::run);
  }

  @Override
  public void stop() {
    running = false;
    wake();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private void run() {
    while (running) {
      List<CountDownLatch> waiting = new ArrayList<>();
      Queues.drainUninterruptibly(requests, waiting, 1, NAP);
      requests.drainTo(waiting);
      try {
        failing = failing && leader.epochIfLeading().isPresent();
        leader
            .epochIfLeading()
            .filter(epoch -> running && (!waiting.isEmpty() || isDue(epoch)))
            .ifPresent(this::pull);
      } catch (RuntimeException failure) {
        if (!failing && running) {
          LOG.warn(
              "Jobs are admitted and ranked by the accounts last read: {}", failure.getMessage());
        }
        failing = true;
      } finally {
        waiting.forEach(CountDownLatch::countDown);
      }
    }
  }

  private boolean isDue(long epoch) {
    Pull known = last;
    return failing
        || known == null
        || known.epoch() != epoch
        || Math.abs(clock.millis() - known.millis()) >= intervalMillis
        || !known.capacity().equals(capacity());
  }

  private void pull(long epoch) {
    Timer.Sample sample = Timer.start();
    RankingAmounts capacity = capacity();
    // With a new tree the engine forgets the charges that it has counted itself.
    chargeSender.drain();
    AccountTree tree = read(capacity);
    Accounts accounts = AccountMessages.read(tree);
    copy.write(epoch, tree);
    leader.apply(new Event.SetAccounts(accounts));
    last = new Pull(epoch, capacity, clock.millis());
    sample.stop(pulls);
    if (failing) {
      LOG.info("Accounts are read from the accounting service again");
      failing = false;
    }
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
