package dev.allot.cli.steps.run;

import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.port.StepNodes;
import dev.allot.cli.steps.streams.StepOutput;
import dev.allot.slurm.submit.tasks.World;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.DateTimes;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Decides when a running step's tasks are signalled or killed. */
final class StepControl {
  private static final Duration LONGEST_LEAVE = Duration.ofSeconds(3);
  private static final Duration KILL_GRACE = Duration.ofSeconds(30);
  private static final long SECOND_INTERRUPT_NANOS = 1_000_000_000;
  private static final Map<Integer, String> SIGNAL_WORDS =
      Map.of(
          1,
          "Hangup",
          2,
          "Interrupt",
          6,
          "Aborted",
          8,
          "Floating point exception",
          9,
          "Killed",
          11,
          "Segmentation fault",
          13,
          "Broken pipe",
          15,
          "Terminated");

  private final Shell shell;
  private final World world;
  private final StepNodes nodes;
  private final RunOptions options;
  private final StepOutput output;
  private final StepResult result;
  private final AtomicBoolean aborted = new AtomicBoolean();
  private final AtomicBoolean hadTerm = new AtomicBoolean();
  private final AtomicBoolean terminated = new AtomicBoolean();
  private final AtomicBoolean hadUnfinished = new AtomicBoolean();
  private final AtomicBoolean hadExit = new AtomicBoolean();
  private final AtomicLong interruptedAt =
      new AtomicLong(System.nanoTime() - SECOND_INTERRUPT_NANOS);
  private final List<Thread> timers = new CopyOnWriteArrayList<>();

  StepControl(
      Shell shell,
      World world,
      StepNodes nodes,
      RunOptions options,
      StepOutput output,
      StepResult result) {
    this.shell = shell;
    this.world = world;
    this.nodes = nodes;
    this.options = options;
    this.output = output;
    this.result = result;
  }

  /** A signal has been sent to srun. */
  void caught(String name) {
    switch (name) {
      case "INT" -> interrupt();
      case "QUIT" -> killAndLeave();
      case "TERM" -> {
        if (hadTerm.getAndSet(true)) {
          killAndLeave();
        } else {
          terminate();
        }
      }
      case "WINCH" -> {
        if (world.steps().getFirst().options().streams().terminal()) {
          nodes.tellAll(StepLink.WINDOW, shell.process().attendant().setRaw(true));
        }
      }
      default -> signal(name);
    }
  }

  /** Someone has signalled the step with scancel. */
  void ordered(String name) {
    boolean cancels = name.equals("KILL") && result.endAs("CANCELLED");
    if (cancels) {
      aborted.set(true);
      announceEnd("");
    }
    signal(name);
  }

  /** Each node tells of it, by its own clock. */
  void timedOut() {
    if (result.endAs("TIMEOUT")) {
      announceEnd(" DUE TO TIME LIMIT");
      after(KILL_GRACE, () -> signal("KILL"));
      terminate();
    }
  }

  /** Sends TERM to the tasks only once, whether srun or a node learns of the end first. */
  void terminate() {
    if (!terminated.getAndSet(true)) {
      signal("TERM");
    }
  }

  void exited(World.Member member, int rank, int code) {
    if (code != 0 && !aborted.get()) {
      shell.error(
          member.node()
              + ": task "
              + rank
              + ": "
              + (code > 0
                  ? "Exited with exit code " + code
                  : SIGNAL_WORDS.getOrDefault(-code, "Signal " + -code)));
    }
    if (code != 0 && options.killsOnBadExit()) {
      abort("Terminating StepId=" + world.name(), 0);
    }
    if (options.afterFirstExit().isPositive() && !hadExit.getAndSet(true)) {
      after(
          options.afterFirstExit(),
          () ->
              abort(
                  "First task exited %ds ago; terminating StepId=%s"
                      .formatted(options.afterFirstExit().toSeconds(), world.name()),
                  0));
    }
  }

  /** The others may be waiting for it, or may only be slower to leave in the same way. */
  void leftUnfinished(int rank) {
    if (!hadUnfinished.getAndSet(true)) {
      after(
          Duration.ofSeconds(5),
          () ->
              shell.warn(
                  "task %d has exited without MPI_Finalize, so the others may wait for it for ever; end the step with scancel %s, or give srun --wait"
                      .formatted(rank, world.name())));
    }
  }

  /** With an exit code of 0, the tasks' own statuses decide. */
  void abort(String reason, int exitCode) {
    if (!aborted.getAndSet(true)) {
      result.abortWith(exitCode);
      Thread.startVirtualThread(() -> signal("KILL"));
      shell.error(reason);
    }
  }

  /** The step is over, so nothing more is done later. */
  void close() {
    timers.forEach(Thread::interrupt);
  }

  private void interrupt() {
    long now = System.nanoTime();
    if (now - interruptedAt.getAndSet(now) < SECOND_INTERRUPT_NANOS
        || options.interrupt() == RunOptions.Interrupt.QUIT) {
      killAndLeave();
    } else if (options.interrupt() == RunOptions.Interrupt.PASS_ON) {
      signal("INT");
    } else {
      BitSet exited = result.exitedRanks();
      BitSet running = (BitSet) exited.clone();
      running.flip(0, world.size());
      shell.note("interrupt (one more within 1 sec to abort)");
      tell(running, "running");
      tell(exited, "exited");
    }
  }

  private void tell(BitSet ranks, String state) {
    if (!ranks.isEmpty()) {
      shell.note(
          "StepId=%s task%s %s: %s"
              .formatted(
                  world.name(),
                  ranks.cardinality() == 1 ? "" : "s",
                  ArraySpec.format(ranks),
                  state));
    }
  }

  private void announceEnd(String cause) {
    output.notice(
        0,
        "*** STEP %s ON %s CANCELLED AT %s%s ***"
            .formatted(
                world.name(),
                world.memberOf(0).node(),
                DateTimes.format(DateTimes.timestamp(shell.now()), shell.now().getZone()),
                cause));
  }

  /** A node that is suspended or stuck kills its tasks when it finds the connection closed. */
  private void killAndLeave() {
    after(LONGEST_LEAVE, nodes::close);
    signal("KILL");
  }

  private void signal(String name) {
    nodes.tellAll(StepLink.SIGNAL, name);
  }

  private void after(Duration delay, Runnable action) {
    timers.add(
        Thread.startVirtualThread(
            () -> {
              try {
                Thread.sleep(delay);
                Thread.startVirtualThread(action);
              } catch (InterruptedException _) {
                // The step has ended in time.
              }
            }));
  }
}
