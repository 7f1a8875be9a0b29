package dev.allot.agent.supervisor;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.allot.agent.activity.ActivitySampler;
import dev.allot.agent.core.AgentCore;
import dev.allot.agent.core.Processes;
import dev.allot.agent.spool.FieldRecord;
import dev.allot.agent.spool.FileSpool;
import dev.allot.agent.spool.RunFile;
import dev.allot.agent.spool.TimeLimits;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.slurm.Printable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Starts supervisors and sends them orders. A thread for each run waits for its events. */
public final class Supervisors implements Processes {
  private static final System.Logger LOG = System.getLogger(Supervisors.class.getName());
  private static final Pattern SIGNAL_NAME = Pattern.compile("[A-Z0-9]{1,16}");
  private static final int LAUNCH_TRIES = 3;
  private static final Duration RETRY = Duration.ofMillis(500);

  private final FileSpool spool;
  private final SupervisorProgram program;
  private final SupervisorLauncher launcher;
  private final ActivitySampler sampler;
  private final Consumer<RunReport> witness;
  private final ExecutorService threads;
  private final Consumer<Consumer<AgentCore>> toCore;

  /** For each live run, its latest order. The first waits for the launch. */
  private final Map<RunId, CompletableFuture<Void>> lastOrders = new ConcurrentHashMap<>();

  /** Shutting the threads down stops the watching, and leaves the jobs running. */
  public Supervisors(
      FileSpool spool,
      SupervisorProgram program,
      ActivitySampler sampler,
      Consumer<RunReport> witness,
      ExecutorService threads,
      Consumer<Consumer<AgentCore>> toCore) {
    this.spool = spool;
    this.program = program;
    this.sampler = sampler;
    this.witness = witness;
    this.launcher = new SupervisorLauncher(program);
    this.threads = threads;
    this.toCore = toCore;
  }

  @Override
  public void launch(RunId id) {
    attend(id, true);
  }

  @Override
  public void watch(RunId id) {
    attend(id, false);
  }

  @Override
  public void stop(RunId id, StopReason reason) {
    String cause =
        switch (reason) {
          case STOP_REASON_PREEMPTED -> "PREEMPTION";
          case STOP_REASON_REQUEUED -> "JOB REQUEUE";
          case STOP_REASON_NODE_FAILURE -> "NODE FAILURE";
          case STOP_REASON_TIME_LIMIT -> "TIME LIMIT";
          case STOP_REASON_UNSPECIFIED, UNRECOGNIZED -> "";
        };
    order(id, new FieldRecord().add("stop", cause));
  }

  @Override
  public void limit(Run order) {
    order(order.getId(), TimeLimits.add(new FieldRecord(), order));
  }

  @Override
  public void suspend(RunId id, boolean suspended) {
    order(id, new FieldRecord().add("suspended", suspended ? 1 : 0));
  }

  @Override
  public void signal(RunSignal signal) {
    if (!signal.getNotice().isEmpty()) {
      order(
          signal.getId(),
          new FieldRecord()
              .add("notice", "slurmstepd: error: " + Printable.line(signal.getNotice()) + "\n"));
    } else if (SIGNAL_NAME.matcher(signal.getToStep().getName()).matches()) {
      order(
          signal.getId(),
          new FieldRecord()
              .add(
                  "signal_step",
                  signal.getToStep().getStep() + " " + signal.getToStep().getName()));
    } else if (SIGNAL_NAME.matcher(signal.getName()).matches()) {
      String key =
          signal.getScriptOnly()
              ? "signal_script"
              : signal.getStepsOnly() ? "signal_steps" : "signal";
      order(signal.getId(), new FieldRecord().add(key, signal.getName()));
    }
  }

  /** Starts no more supervisors. Those that run go on. */
  public void close() {
    launcher.close();
  }

  private void attend(RunId id, boolean launch) {
    CompletableFuture<Void> claimed = new CompletableFuture<>();
    lastOrders.put(id, claimed);
    threads.execute(
        () -> {
          try {
            Optional<String> problem = launch ? claim(id) : Optional.empty();
            if (problem.isPresent()) {
              lastOrders.remove(id);
              toCore.accept(core -> core.onLaunchError(id, problem.get()));
              return;
            }
            claimed.complete(null);
            sampler.follow(id);
            RunReport last = awaitEnd(id);
            lastOrders.remove(id);
            witness.accept(last);
            toCore.accept(core -> core.onReport(last));
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** Returns why the run is still unclaimed, if it is. */
  private Optional<String> claim(RunId id) throws InterruptedException {
    String problem = "Its record is gone from the spool.";
    for (int tries = 0; tries < LAUNCH_TRIES; tries++) {
      try {
        launcher.launch(id);
      } catch (IOException e) {
        problem = e.getMessage();
      }
      if (spool.isClaimed(id)) {
        return Optional.empty();
      }
      Thread.sleep(RETRY);
    }
    return Optional.of(
        "The node cannot start a supervisor for the job. Tell an administrator: " + problem);
  }

  private RunReport awaitEnd(RunId id) throws InterruptedException {
    while (true) {
      try {
        followSupervisor(id);
        sampler.finish(id);
        RunReport report = spool.report(id);
        if (report.hasEnd()) {
          return report;
        }
        program.settle(id);
      } catch (IOException e) {
        // An interrupt also ends a read with this exception, and then the sleep throws.
        Thread.sleep(RETRY);
        LOG.log(WARNING, () -> "Cannot watch run " + RunFile.stem(id) + " for now: " + e);
      }
    }
  }

  /** Reports a start, and returns once the run has no supervisor. */
  private void followSupervisor(RunId id) throws IOException {
    try (FileChannel events = openEvents(spool.path(id, RunFile.EVENTS))) {
      ByteBuffer event = ByteBuffer.allocate(1);
      do {
        RunReport report = spool.report(id);
        if (report.hasStart()) {
          // The end is left for later, when it is sure to be synced.
          RunReport started = report.toBuilder().clearEnd().build();
          witness.accept(started);
          toCore.accept(core -> core.onReport(started));
        }
      } while (events.read(event.clear()) >= 0);
    } catch (NoSuchFileException e) {
      // Only a power failure loses the FIFO, and no supervisor outlives one.
    }
  }

  /** Opening a FIFO for reading blocks until it has a writer, so this briefly opens one. */
  private static FileChannel openEvents(Path fifo) throws IOException {
    try (FileChannel _ = FileChannel.open(fifo, READ, WRITE)) {
      return FileChannel.open(fifo, READ);
    }
  }

  private void order(RunId id, FieldRecord order) {
    lastOrders.computeIfPresent(
        id, (_, last) -> last.thenRunAsync(() -> write(id, order), threads));
  }

  /** The FIFO is opened for reading too, so that this cannot block if the supervisor is gone. */
  private void write(RunId id, FieldRecord order) {
    try (FileChannel orders = FileChannel.open(spool.path(id, RunFile.ORDERS), READ, WRITE)) {
      orders.write(ByteBuffer.wrap(order.bytes()));
    } catch (NoSuchFileException e) {
      // The run has ended and been dropped.
    } catch (IOException e) {
      if (!threads.isShutdown()) {
        LOG.log(WARNING, "Cannot pass an order to run " + RunFile.stem(id), e);
      }
    }
  }
}
