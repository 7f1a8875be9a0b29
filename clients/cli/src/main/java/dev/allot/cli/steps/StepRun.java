package dev.allot.cli.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.pmi.PmiServer;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Runs one step: starts its tasks on all its nodes or none, and carries their streams. */
public final class StepRun implements PmiServer.Ranks {
  private static final int INPUT_CHUNK = 65_536;
  private static final int LEAVE_SECONDS = 3;
  private static final int SIGNALLED = 128;
  private static final long SECOND_INTERRUPT_NANOS = 1_000_000_000;
  private static final long BACKGROUND_PAUSE_NANOS = 200_000_000;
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

  private static final class Node {
    final StepLayout.Part part;
    final StepLink link;
    final Semaphore taken = new Semaphore(0);
    volatile boolean takesInput;

    Node(StepLayout.Part part, StepLink link, StepOptions options) {
      this.part = part;
      this.link = link;
      takesInput = part.ranks().stream().anyMatch(rank -> NodeLaunch.takesInput(options, rank));
    }
  }

  private final Shell shell;
  private final PlacedStep step;
  private final Path directory;
  private final List<Node> nodes = new CopyOnWriteArrayList<>();
  private final Map<Path, PrintStream> files = new HashMap<>();
  private final int[] partOfRank;
  private final PmiServer pmi;
  private final MergedStream output;
  private final MergedStream errors;
  private final AtomicInteger status = new AtomicInteger();
  private final AtomicBoolean aborted = new AtomicBoolean();
  private final AtomicBoolean hadTerm = new AtomicBoolean();
  private final AtomicBoolean terminated = new AtomicBoolean();
  private final AtomicLong interruptedAt =
      new AtomicLong(System.nanoTime() - SECOND_INTERRUPT_NANOS);
  private volatile int abortCode;

  /** Runs a step in the job whose first node has this port, and returns srun's exit status. */
  public static int run(
      Shell shell,
      StepPort first,
      StepRequest shape,
      StepOptions options,
      Path directory,
      Consumer<String> notes) {
    try (StepBooking stepBooking = StepBooking.await(first, shape, options, notes)) {
      int code = CommandException.FAILED;
      StepRun run = null;
      try {
        run = new StepRun(shell, stepBooking.step, directory);
        code = run.start(stepBooking.ports);
        return exitStatus(code);
      } finally {
        // First, because a job that is ending lasts only until its steps' connections close.
        stepBooking.end(code);
        if (run != null) {
          run.nodes.forEach(node -> node.link.close());
          run.files.values().forEach(PrintStream::close);
        }
      }
    }
  }

  /** A negative code is the signal that killed a task. */
  private static int exitStatus(int code) {
    return code < 0 ? SIGNALLED - code : code;
  }

  private StepRun(Shell shell, PlacedStep step, Path directory) {
    this.shell = shell;
    this.step = step;
    this.directory = directory;
    partOfRank = step.layout().partOfRanks();
    if (step.options().inputRank().orElse(0) >= partOfRank.length) {
      throw new CommandException(
          "--input names a task that the step does not have; the last is "
              + (partOfRank.length - 1));
    }
    pmi = new PmiServer(step.name(), partOfRank, this);
    output = new MergedStream(open(step.options().output(), shell.out()), step);
    errors = new MergedStream(open(step.options().errors(), shell.err()), step);
  }

  /** A file that all tasks share is written here, so that nodes never write over each other. */
  private PrintStream open(String pattern, PrintStream own) {
    if (pattern.isEmpty() || FilePattern.variesByTask(pattern)) {
      return own;
    }
    return files.computeIfAbsent(
        RawPaths.resolve(directory, step.path(pattern, 0, 0)).normalize(),
        path -> {
          try {
            OpenOption mode = step.options().append() ? APPEND : TRUNCATE_EXISTING;
            return new PrintStream(Files.newOutputStream(path, CREATE, WRITE, mode), false, UTF_8);
          } catch (IOException e) {
            String cause =
                switch (e) {
                  case NoSuchFileException _ -> path + " (No such file or directory)";
                  case AccessDeniedException _ -> path + " (Permission denied)";
                  default -> e.getMessage();
                };
            throw new CommandException("cannot open " + cause);
          }
        });
  }

  private int start(List<StepPort> ports) {
    List<byte[]> launches = new ArrayList<>();
    for (StepLayout.Part part : step.layout().parts()) {
      StepLink link = new StepLink(ports.get(part.share()), "run");
      nodes.add(new Node(part, link, step.options()));
      launches.add(NodeLaunch.of(step, launches.size(), shell, directory, link.answer));
    }
    try (RawTerminal _ = step.options().terminal() ? new RawTerminal() : null) {
      // No signal may reach a node before its launch, nor end srun after it.
      synchronized (this) {
        forwardSignals();
        for (int index = 0; index < nodes.size(); index++) {
          nodes.get(index).link.send(StepLink.LAUNCH, 0, launches.get(index));
        }
      }
      Thread.ofPlatform().daemon().start(this::feedInput);
      nodes.stream()
          .map(node -> CompletableFuture.runAsync(() -> follow(node), Thread::startVirtualThread))
          .toList()
          .forEach(CompletableFuture::join);
    }
    boolean written = output.finish();
    if (!errors.finish() || !written) {
      failToWrite();
    }
    return abortCode != 0 ? abortCode : status.get();
  }

  private void forwardSignals() {
    SignalHandlers.ignore("TTIN");
    for (String name : List.of("HUP", "USR1", "USR2", "ALRM", "XCPU")) {
      SignalHandlers.on(name, () -> signal(name));
    }
    SignalHandlers.on(
        "INT",
        () -> {
          long now = System.nanoTime();
          if (now - interruptedAt.getAndSet(now) < SECOND_INTERRUPT_NANOS) {
            killAndLeave();
          } else {
            signal("INT");
          }
        });
    SignalHandlers.on(
        "TERM",
        () -> {
          if (hadTerm.getAndSet(true)) {
            killAndLeave();
          } else {
            terminate();
          }
        });
    if (step.options().terminal()) {
      SignalHandlers.on("WINCH", () -> tellAll(StepLink.WINDOW, RawTerminal.size()));
    }
  }

  /** Sends TERM to the tasks only once, whether srun or a node learns of the end first. */
  private void terminate() {
    if (!terminated.getAndSet(true)) {
      signal("TERM");
    }
  }

  /** A node that is suspended or stuck kills its tasks when it finds the connection closed. */
  private void killAndLeave() {
    Thread.startVirtualThread(() -> signal("KILL"));
    CompletableFuture.delayedExecutor(LEAVE_SECONDS, TimeUnit.SECONDS)
        .execute(() -> nodes.forEach(node -> node.link.close()));
  }

  private void signal(String name) {
    tellAll(StepLink.SIGNAL, name);
  }

  private synchronized void tellAll(char kind, String text) {
    nodes.forEach(node -> node.link.send(kind, 0, text.getBytes(UTF_8)));
  }

  /** One piece is under way at a time, so input is read no faster than the slowest task reads. */
  private void feedInput() {
    byte[] buffer = new byte[INPUT_CHUNK];
    for (int count = 1; count > 0; ) {
      List<Node> takers = nodes.stream().filter(node -> node.takesInput).toList();
      count = takers.isEmpty() ? 0 : read(buffer);
      byte[] piece = Arrays.copyOf(buffer, count);
      takers.forEach(node -> node.link.send(StepLink.INPUT, 0, piece));
      takers.forEach(node -> node.taken.acquireUninterruptibly());
    }
  }

  /** A terminal refuses a process in the background, which may yet be brought forward. */
  private int read(byte[] buffer) {
    for (boolean terminal = false; ; terminal = true) {
      try {
        return Math.max(0, shell.in().read(buffer));
      } catch (IOException e) {
        if (!terminal && !RawTerminal.isPresent()) {
          shell.warn("cannot read the input: " + e.getMessage());
          return 0;
        }
        LockSupport.parkNanos(BACKGROUND_PAUSE_NANOS);
      }
    }
  }

  private void follow(Node node) {
    try {
      while (handle(node, node.link.receive())) {}
    } catch (IOException _) {
      abort(
          "lost the step on " + node.part.node() + "; the job has ended there, or the node is down",
          1);
    }
    node.takesInput = false;
    node.taken.release();
  }

  /** Handles one frame from a node, and returns whether more will follow. */
  private boolean handle(Node node, StepLink.Frame frame) {
    int rank = node.part.ranks().get(frame.task());
    switch (frame.kind()) {
      case StepLink.OUTPUT, StepLink.ERRORS -> {
        if (!(frame.kind() == StepLink.OUTPUT ? output : errors).write(rank, frame.body())) {
          failToWrite();
        }
      }
      case StepLink.PMI -> {
        synchronized (pmi) {
          pmi.receive(rank, frame.body().toByteArray());
        }
      }
      case StepLink.TAKEN -> {
        node.takesInput = !frame.body().isEmpty();
        node.taken.release();
      }
      case StepLink.MEMORY -> {
        // Tasks that succeed after the loss of a process may have cut their results short.
        status.compareAndSet(0, CommandException.FAILED);
        errors.write(rank, frame.body());
      }
      case StepLink.ENDING -> terminate();
      case StepLink.EXIT -> exited(node, rank, Integer.parseInt(frame.text()));
      case StepLink.FAILURE -> abort(node.part.node() + ": " + frame.text(), 1);
      default -> {}
    }
    return frame.kind() != StepLink.DONE && frame.kind() != StepLink.FAILURE;
  }

  private void exited(Node node, int rank, int code) {
    status.accumulateAndGet(
        code, (one, other) -> exitStatus(one) >= exitStatus(other) ? one : other);
    if (code != 0 && !aborted.get()) {
      String how =
          code > 0
              ? "Exited with exit code " + code
              : SIGNAL_WORDS.getOrDefault(-code, "Signal " + -code);
      shell.error(node.part.node() + ": task " + rank + ": " + how);
    }
    boolean missed;
    synchronized (pmi) {
      missed = pmi.isMissed(rank) && partOfRank.length > 1;
    }
    if (code != 0 && step.options().killOnBadExit()) {
      abort("Terminating StepId=" + step.name(), 0);
    } else if (code != 0 && missed) {
      abort("task " + rank + " failed before MPI_Finalize, so the step is ended", code);
    }
    synchronized (pmi) {
      pmi.exited(rank, code);
    }
  }

  private void failToWrite() {
    abort("cannot write the step's output: its reader is gone or its disk is full", 1);
  }

  @Override
  public void send(int rank, byte[] bytes) {
    Node node = nodes.get(partOfRank[rank]);
    node.link.send(StepLink.PMI, Collections.binarySearch(node.part.ranks(), rank), bytes);
  }

  /** With an exit code of 0, the tasks' own statuses decide. */
  @Override
  public void abort(String reason, int exitCode) {
    if (!aborted.getAndSet(true)) {
      abortCode = exitCode;
      signal("KILL");
      shell.error(reason);
    }
  }
}
