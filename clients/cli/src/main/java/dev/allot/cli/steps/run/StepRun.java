package dev.allot.cli.steps.run;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.pmi.MpiServices;
import dev.allot.cli.steps.port.PortFailures;
import dev.allot.cli.steps.port.StepBooking;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.port.StepNodes;
import dev.allot.cli.steps.streams.StepInput;
import dev.allot.cli.steps.streams.StepOutput;
import dev.allot.cli.steps.streams.Watchers;
import dev.allot.cli.steps.streams.X11Forwarder;
import dev.allot.cli.steps.streams.XDisplay;
import dev.allot.slurm.submit.tasks.NodeDevices;
import dev.allot.slurm.submit.tasks.World;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs one step: starts its tasks on all its nodes or none, and carries their streams. */
public final class StepRun {
  private final Shell shell;
  private final World world;
  private final StepNodes nodes;
  private final StepResult result;
  private final Watchers watchers;
  private final StepOutput output;
  private final StepInput input;
  private final StepControl control;
  private final MpiServices mpi;
  private final Map<Integer, X11Forwarder> forwarders = new HashMap<>();

  /**
   * What is to run.
   *
   * @param bookings one for each job that has a component
   * @param directories for each component
   * @param commands for each component, the command of each of its ranks, or one for all
   */
  public record Plan(
      World world,
      List<StepBooking> bookings,
      List<String> directories,
      List<List<List<String>>> commands,
      RunOptions options) {}

  /** Returns srun's exit status, once the step's end is in the record of each of its jobs. */
  public static int run(Shell shell, Plan plan) throws InterruptedException {
    StepResult result = new StepResult();
    try (StepNodes nodes = StepNodes.open(plan.world(), plan.bookings())) {
      new StepRun(shell, plan, nodes, result).launch(plan);
      // Before the nodes are let go, because a job that is ending lasts only until then.
      for (StepBooking booking : plan.bookings()) {
        booking.end(result.fields(booking.ports().job().getId()));
      }
      return StepResult.exitStatus(result.code());
    }
  }

  private StepRun(Shell shell, Plan plan, StepNodes nodes, StepResult result) {
    this.shell = shell;
    this.nodes = nodes;
    this.result = result;
    world = plan.world();
    if (world.steps().stream()
        .anyMatch(step -> step.options().streams().inputRank().orElse(0) >= world.size())) {
      throw new CommandException(
          "--input names a task that the step does not have; the last is " + (world.size() - 1));
    }
    watchers = new Watchers(world);
    output = new StepOutput(shell, world, plan.directories(), watchers);
    input =
        new StepInput(
            nodes,
            world.members().stream()
                .filter(
                    member ->
                        member.ranks().stream()
                            .anyMatch(member.step().options().streams()::reachesTask))
                .mapToInt(World.Member::index));
    control = new StepControl(shell, world, nodes, plan.options(), output, result);
    mpi = new MpiServices(world, nodes, control::abort);
  }

  private void launch(Plan plan) throws InterruptedException {
    Attendant caller = shell.process().attendant();
    List<byte[]> launches = launches(plan);
    boolean terminal = world.steps().getFirst().options().streams().terminal();
    AtomicBoolean unwritten = new AtomicBoolean();
    caller.onWriteFailure(
        () -> {
          if (!unwritten.getAndSet(true)) {
            Thread.startVirtualThread(this::failToWrite);
          }
        });
    Thread feeder = Thread.ofVirtual().unstarted(() -> input.feedFrom(caller));
    try {
      // No signal may reach a node before its launch, nor end srun after it.
      synchronized (nodes) {
        caller.onSignal(control::caught);
        if (terminal) {
          caller.setRaw(true);
        }
        for (int index = 0; index < nodes.size(); index++) {
          nodes.link(index).send(StepLink.LAUNCH, 0, launches.get(index));
        }
      }
      plan.bookings().forEach(booking -> booking.listen(order -> obey(booking, order)));
      feeder.start();
      for (Thread follower :
          world.members().stream()
              .map(member -> Thread.startVirtualThread(() -> follow(member)))
              .toList()) {
        follower.join();
      }
      control.close();
      if (terminal) {
        caller.setRaw(false);
      }
      output.finish();
      if (unwritten.get()) {
        failToWrite();
      }
      watchers.finish(StepResult.exitStatus(result.code()));
    } finally {
      feeder.interrupt();
      control.close();
      watchers.close();
      forwarders.values().forEach(X11Forwarder::close);
    }
  }

  private List<byte[]> launches(Plan plan) {
    NodeLaunch launch =
        new NodeLaunch(
            shell,
            world,
            mpi,
            plan.bookings().getFirst().address(),
            plan.directories(),
            plan.commands());
    Optional<XDisplay> display =
        plan.options().x11().isEmpty() ? Optional.empty() : Optional.of(XDisplay.of(shell));
    List<byte[]> launches = new ArrayList<>();
    for (World.Member member : world.members()) {
      StepLink link = nodes.link(member.index());
      Optional<XDisplay> offered = display.filter(_ -> plan.options().forwardsX11(world, member));
      offered.ifPresent(own -> forwarders.put(member.index(), new X11Forwarder(own, link)));
      launches.add(launch.of(member, NodeDevices.parse(link.answer().values()), offered));
    }
    return launches;
  }

  private void obey(StepBooking booking, StepFrame order) {
    if (order.kind() == StepLink.SIGNAL) {
      control.ordered(order.text());
    } else if (order.kind() == StepLink.ATTACH) {
      watchers.serve(booking.ports().first(), order.task(), this::obeyWatcher);
    }
  }

  private void obeyWatcher(StepFrame order) {
    try {
      switch (order.kind()) {
        case StepLink.INPUT -> input.feed(order.body().toByteArray());
        case StepLink.WINDOW -> nodes.tellAll(StepLink.WINDOW, order.text());
        default -> {}
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void follow(World.Member member) {
    StepLink link = nodes.link(member.index());
    try {
      while (handle(member, link.receive())) {}
    } catch (IOException _) {
      control.abort(
          "lost the step on " + member.node() + "; the job has ended there, or the node is down",
          1);
    } catch (RuntimeException e) {
      control.abort("cannot read what " + member.node() + " sends: " + e, 1);
    }
    input.taken(member.index(), false);
  }

  /** Handles one frame from a node, and returns whether more will follow. */
  private boolean handle(World.Member member, StepFrame frame) {
    int rank = member.ranks().get(frame.task());
    switch (frame.kind()) {
      case StepLink.OUTPUT, StepLink.ERRORS -> output.write(frame.kind(), rank, frame.body());
      case StepLink.PMI -> mpi.receivePmi(rank, frame.body());
      case StepLink.CHANNEL -> channel(member, frame.body().byteAt(0), frame.body().substring(1));
      case StepLink.TAKEN -> input.taken(member.index(), !frame.body().isEmpty());
      case StepLink.ENDING -> control.terminate();
      case StepLink.TIME -> control.timedOut();
      case StepLink.EXIT -> exited(member, rank, frame.text().split(" ", 2));
      case StepLink.FAILURE ->
          control.abort(member.node() + ": " + PortFailures.describe(frame), 1);
      case StepLink.DONE -> {
        long kills = result.finished(member, frame);
        if (kills > 0) {
          output.notice(
              rank,
              "Detected %d oom_kill event%s in StepId=%s. Some of the step tasks have been OOM Killed."
                  .formatted(kills, kills == 1 ? "" : "s", member.step().name()));
        }
      }
      default -> {}
    }
    return frame.kind() != StepLink.DONE && frame.kind() != StepLink.FAILURE;
  }

  private void channel(World.Member member, byte id, ByteString bytes) {
    if (id == MpiServices.PMIX_CHANNEL) {
      mpi.receivePmix(member.index(), bytes);
    } else {
      requireNonNull(forwarders.get(member.index())).receive(id, bytes);
    }
  }

  private void exited(World.Member member, int rank, String[] codeAndPeak) {
    int code = Integer.parseInt(codeAndPeak[0]);
    result.exited(member, rank, code, codeAndPeak.length > 1 ? Long.parseLong(codeAndPeak[1]) : 0);
    control.exited(member, rank, code);
    if (mpi.exited(rank, code)) {
      control.leftUnfinished(rank);
    }
  }

  private void failToWrite() {
    control.abort("cannot write the step's output: its reader is gone or its disk is full", 1);
  }
}
