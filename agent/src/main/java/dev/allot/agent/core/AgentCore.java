package dev.allot.agent.core;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Heartbeat;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.Welcome;
import dev.allot.api.v1.NodeSystem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * Makes the agent's decisions. It keeps one stream to the node service, and obeys the orders on it
 * unless they come from an old leader. Runs go on if the stream is lost. It is not thread-safe.
 */
public final class AgentCore {
  private static final System.Logger LOG = System.getLogger(AgentCore.class.getName());
  private static final Duration WELCOME_DEADLINE = Duration.ofSeconds(20);
  private static final int MAX_HELLO_BYTES = 16 << 20;
  private static final long FIRST_RETRY_MILLIS = 100;
  private static final long LONGEST_RETRY_MILLIS = 1_000;
  private static final long SHORTEST_HEARTBEAT_MILLIS = 10;

  private final Hello identity;
  private final Spool spool;
  private final Runnable reboot;
  private final Supplier<NodeSystem> load;
  private final Uplink uplink;
  private final Timers timers;
  private final RandomGenerator random;
  private final RunTable runs;

  /** The runs whose ends the hello had no room for. */
  private final Set<RunId> withheld = new HashSet<>();

  private String healthProblem;
  private boolean open;
  private boolean welcomed;

  /** Counts closed streams, so that a timer can tell that its own is gone. */
  private long closedStreams;

  private long retryMillis = FIRST_RETRY_MILLIS;
  private String lastProblem = "";

  /** The identity gives the node's name and what it has; the core adds the spool and its runs. */
  public AgentCore(
      Hello identity,
      Spool spool,
      Processes processes,
      Runnable reboot,
      Supplier<NodeSystem> load,
      Uplink uplink,
      Timers timers,
      RandomGenerator random) {
    this.identity = identity.toBuilder().setSpoolId(spool.id()).build();
    this.spool = spool;
    this.reboot = reboot;
    this.load = load;
    this.healthProblem = identity.getHealthProblem();
    this.uplink = uplink;
    this.timers = timers;
    this.random = random;
    this.runs = new RunTable(spool, processes, timers, this::send, uplink::stopFollowing);
  }

  /** Takes up the runs in the spool, and connects. */
  public void start() throws IOException {
    runs.recover();
    connect();
  }

  public void onMessage(AttachResponse message) {
    if (!open || !admit(message)) {
      return;
    }
    switch (message.getOrderCase()) {
      case WELCOME -> welcome(message.getWelcome());
      case PUT -> runs.put(message.getPut());
      case DROP -> {
        runs.drop(message.getDrop());
        sendWithheld();
      }
      case SIGNAL -> runs.signal(message.getSignal());
      case OPEN_OUTPUT -> sendOutput(message.getOpenOutput());
      case INSPECT -> uplink.sendFindings(message.getInspect());
      case REBOOT -> {
        if (!identity.getBoot().isEmpty() && message.getReboot().equals(identity.getBoot())) {
          log(INFO, "restarts its machine.");
          reboot.run();
        }
      }
      case ORDER_NOT_SET -> log(WARNING, "ignores an order that it does not know. Upgrade it.");
    }
  }

  /** The stream is over, for the reason given as a sentence. */
  public void onDisconnected(String problem) {
    if (!open) {
      return;
    }
    if (!problem.equals(lastProblem)) {
      log(WARNING, "is not attached, and keeps trying; its jobs go on. " + problem);
      lastProblem = problem;
    }
    open = false;
    welcomed = false;
    closedStreams++;
    uplink.disconnect();
    long delay = random.nextLong(retryMillis / 2, retryMillis + 1);
    retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
    timers.after(Duration.ofMillis(delay), this::connect);
  }

  /** A supervisor's whole account of a run. */
  public void onReport(RunReport report) {
    runs.update(report);
  }

  /** No supervisor could be started for a run, for the reason given as a sentence. */
  public void onLaunchError(RunId id, String problem) {
    runs.failLaunch(id, problem);
  }

  /** A health check has ended: with the reason for its failure, or the empty string. */
  public void onHealth(String problem) {
    if (!problem.equals(healthProblem)) {
      healthProblem = problem;
      beat();
    }
  }

  public void onRebootFailure(String problem) {
    send(AttachRequest.newBuilder().setRebootFailure(problem).build());
  }

  private void beat() {
    send(
        AttachRequest.newBuilder()
            .setHeartbeat(
                Heartbeat.newBuilder().setHealthProblem(healthProblem).setSystem(load.get()))
            .build());
  }

  private void connect() {
    open = true;
    uplink.connect();
    Hello hello =
        identity.toBuilder()
            .setClockMillis(timers.now().toEpochMilli())
            .setHealthProblem(healthProblem)
            .addAllRuns(reportsThatFit())
            .mergeSystem(load.get())
            .build();
    send(AttachRequest.newBuilder().setHello(hello).build());
    onThisStream(
        WELCOME_DEADLINE,
        () -> {
          if (!welcomed) {
            onDisconnected("The node service did not answer.");
          }
        });
  }

  /**
   * An end that would make the hello too large is left out, and is sent once another run has been
   * dropped.
   */
  private List<RunReport> reportsThatFit() {
    withheld.clear();
    List<RunReport> reports = new ArrayList<>();
    long bytes = 0;
    for (RunReport report : runs.reports()) {
      boolean fits = bytes < MAX_HELLO_BYTES || !report.hasEnd();
      if (!fits) {
        withheld.add(report.getId());
      }
      reports.add(fits ? report : report.toBuilder().clearEnd().build());
      bytes += report.getEnd().getSerializedSize();
    }
    return reports;
  }

  private void sendWithheld() {
    if (withheld.isEmpty()) {
      return;
    }
    runs.reports().stream()
        .filter(report -> withheld.contains(report.getId()))
        .findFirst()
        .ifPresentOrElse(
            report -> {
              withheld.remove(report.getId());
              send(AttachRequest.newBuilder().setReport(report).build());
            },
            withheld::clear);
  }

  /** Stores a message's epochs if they are higher, and closes the stream if it cannot be obeyed. */
  private boolean admit(AttachResponse message) {
    Epochs known = spool.epochs();
    boolean ordered =
        message.getSchedulerEpoch() != 0
            || message.hasPut()
            || message.hasDrop()
            || message.hasSignal();
    Epochs brought =
        new Epochs(
            message.getNodeEpoch(),
            ordered ? message.getSchedulerEpoch() : known.scheduler(),
            ordered ? message.getSchedulerStream() : known.schedulerStream());
    if (brought.isBehind(known)) {
      onDisconnected(
          "A deposed leader sent %s, after %s. If the cluster's database was replaced, give this agent a new spool."
              .formatted(brought, known));
      return false;
    }
    try {
      if (!brought.equals(known)) {
        spool.storeEpochs(brought);
      }
      return true;
    } catch (IOException e) {
      onDisconnected("The spool cannot be written: " + e);
      return false;
    }
  }

  private void welcome(Welcome welcome) {
    if (welcomed) {
      return;
    }
    welcomed = true;
    log(INFO, "is attached.");
    Duration interval = ProtoTimes.duration(welcome.getHeartbeatInterval());
    beatEvery(Duration.ofMillis(Math.max(SHORTEST_HEARTBEAT_MILLIS, interval.toMillis())));
  }

  private void beatEvery(Duration interval) {
    onThisStream(
        interval,
        () -> {
          // Only a stream that has lasted ends the back-off: a welcome may precede a stale order.
          retryMillis = FIRST_RETRY_MILLIS;
          lastProblem = "";
          beat();
          beatEvery(interval);
        });
  }

  private void sendOutput(OpenOutput order) {
    uplink.sendOutput(order, order.getQuery().getFollow() && runs.lives(order.getQuery().getRun()));
  }

  /** What is not sent now is in the next hello. */
  private void send(AttachRequest message) {
    if (open) {
      uplink.send(message);
    }
  }

  private void onThisStream(Duration delay, Runnable task) {
    long stream = closedStreams;
    timers.after(
        delay,
        () -> {
          if (stream == closedStreams) {
            task.run();
          }
        });
  }

  private void log(System.Logger.Level level, String predicate) {
    LOG.log(level, () -> "The agent of " + identity.getNode() + " " + predicate);
  }
}
