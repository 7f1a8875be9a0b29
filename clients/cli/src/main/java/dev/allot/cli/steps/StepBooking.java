package dev.allot.cli.steps;

import dev.allot.api.internal.v1.Allocation;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds a step's number and CPUs on the job's first node, until it is closed. */
final class StepBooking implements AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final int MOST_PAUSES = 25;

  final PlacedStep step;

  /** One for each of the job's nodes. */
  final List<StepPort> ports;

  private final StepLink hold;

  private StepBooking(PlacedStep step, List<StepPort> ports, StepLink hold) {
    this.step = step;
    this.ports = ports;
    this.hold = hold;
  }

  /** Waits until the step fits. If another takes its number first, it is placed again. */
  static StepBooking await(
      StepPort first, StepRequest shape, StepOptions options, Consumer<String> notes) {
    boolean told = false;
    for (int tries = 1; ; tries++) {
      StepLink.Frame view = look(first);
      Allocation allocation = allocation(view);
      Optional<StepLayout> layout =
          StepLayout.of(allocation.getJob(), shape, busy(view.values("cpus")));
      if (layout.isPresent()) {
        int number = Integer.parseInt(view.values("step").getFirst());
        StepLink hold = new StepLink(first, "hold", request(number, options.name(), layout.get()));
        if (hold.answer.kind() == StepLink.READY) {
          if (!hold.answer.body().isEmpty()) {
            notes.accept(
                "the job's record of steps is full, so sacct will not show step "
                    + number
                    + " or later ones");
          }
          return new StepBooking(
              new PlacedStep(allocation.getJob(), number, shape, layout.get(), options),
              Stream.concat(Stream.of(first), allocation.getOtherPortsList().stream()).toList(),
              hold);
        }
        hold.close();
      } else if (!told) {
        told = true;
        notes.accept(
            "Job %s step creation temporarily disabled, retrying (its CPUs are held by other steps; --overlap shares them)"
                .formatted(allocation.getJob().getId()));
      }
      LockSupport.parkNanos(FIRST_PAUSE.toNanos() * Math.min(tries, MOST_PAUSES));
    }
  }

  private static StepLink.Frame look(StepPort first) {
    try (StepLink link = new StepLink(first, "look")) {
      return link.answer;
    }
  }

  private static Allocation allocation(StepLink.Frame view) {
    try {
      return Allocation.parseFrom(Base64.getDecoder().decode(view.values("allocation").getFirst()));
    } catch (IOException e) {
      throw new CommandException(
          "the job's first node sent an unreadable allocation: " + e.getMessage());
    }
  }

  private static String[] request(int number, String name, StepLayout layout) {
    return new String[] {
      "step=" + number,
      "cpus=" + held(layout),
      "name=" + name,
      "node_list=" + layout.nodeList(),
      "nodes=" + layout.parts().size(),
      "tasks=" + layout.taskCount(),
      "cpu_count=" + (long) layout.taskCount() * layout.cpusPerTask()
    };
  }

  private static String held(StepLayout layout) {
    return layout.parts().stream()
        .map(part -> part.share() + ":" + part.heldCpus())
        .collect(Collectors.joining(","));
  }

  private static Map<Integer, Long> busy(List<String> steps) {
    return steps.stream()
        .flatMap(step -> Arrays.stream(step.split(",", -1)))
        .map(part -> part.split(":", 2))
        .collect(
            Collectors.toMap(
                part -> Integer.valueOf(part[0]), part -> Long.valueOf(part[1]), Long::sum));
  }

  /** Records how the step ended: an exit code, or a signal's number negated. */
  void end(int status) {
    hold.leave(status);
  }

  @Override
  public void close() {
    hold.close();
  }
}
