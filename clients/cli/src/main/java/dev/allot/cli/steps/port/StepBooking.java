package dev.allot.cli.steps.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.submit.steps.Holding;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.values.HostList;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a step's number and its part of one job on the job's first node, until it is closed. */
public final class StepBooking implements AutoCloseable {
  private static final int MAX_NAME_BYTES = 64;
  private static final Duration LONGEST_LEAVE = Duration.ofSeconds(5);

  /** One component that is to run in the job. */
  public record Wish(StepRequest request, StepOptions options) {}

  /**
   * How a step waits for room.
   *
   * @param longest empty to wait as long as it takes
   */
  public record Patience(Optional<Duration> longest, Consumer<String> notes) {}

  private final JobPorts ports;
  private final List<PlacedStep> steps;
  private final StepLink hold;
  private @Nullable Thread listener;

  private StepBooking(JobPorts ports, List<PlacedStep> steps, StepLink hold) {
    this.ports = ports;
    this.steps = steps;
    this.hold = hold;
  }

  /**
   * Waits until all the components fit. If another step takes their number first, they are placed
   * again.
   */
  public static StepBooking await(JobPorts seen, List<Wish> wishes, Patience patience)
      throws InterruptedException {
    String job = seen.job().getId();
    if (seen.isOfFormatOne()) {
      wishes.forEach(wish -> checkForFormatOne(wish, patience.notes()));
    }
    boolean waits = place(seen, wishes, seen.busy()).isEmpty();
    if (waits && place(seen, wishes, Map.of()).isEmpty()) {
      throw new RefusalException(
          "Unable to create step for job %s: its components together need more than the job has"
              .formatted(job));
    }
    if (waits && patience.longest().isEmpty()) {
      patience
          .notes()
          .accept(
              "Job %s step creation temporarily disabled, retrying (what it needs is held by other steps; --overlap shares that)"
                  .formatted(job));
    }
    StepBooking booking;
    if (patience.longest().isPresent()) {
      booking = book(seen, wishes, patience.longest());
    } else {
      try (WaitingLine line =
          WaitingLine.join(
              List.of(seen.first().getCredential(), wishes.stream().map(Wish::request).toList()))) {
        boolean first = line.turn().tryLock(0, TimeUnit.SECONDS);
        if (!first) {
          line.turn().lockInterruptibly();
        }
        try {
          booking = book(first ? seen : JobPorts.look(seen.first()), wishes, Optional.empty());
        } finally {
          line.turn().unlock();
        }
      }
    }
    if (waits && patience.longest().isEmpty()) {
      patience.notes().accept("Step created for job " + job);
    }
    if (!booking.hold.answer().body().isEmpty()) {
      patience
          .notes()
          .accept(
              "the job's record of steps is full, so sacct will not show step "
                  + booking.steps.getFirst().number()
                  + " or later ones");
    }
    return booking;
  }

  /** What such a job's srun used to warn of or refuse is treated so still. */
  private static void checkForFormatOne(Wish wish, Consumer<String> notes) {
    StepOptions options = wish.options();
    if (options.programs().isPresent()
        || options.taskProlog().isPresent()
        || options.taskEpilog().isPresent()
        || !options.image().isEmpty()) {
      throw new RefusalException(
          "this job began before its node was upgraded, and takes no --multi-prog, --task-prolog, --task-epilog or image; submit it again");
    }
    ResourceRequest size = wish.request().size();
    if (!options.limit().isZero()
        || size.hasGpus()
        || size.getMemoryCase() != ResourceRequest.MemoryCase.MEMORY_NOT_SET) {
      notes.accept(
          "this job began before its node was upgraded, so its steps are not held to their own time, memory or GPUs");
    }
  }

  private static StepBooking book(JobPorts seen, List<Wish> wishes, Optional<Duration> longest)
      throws InterruptedException {
    long began = System.nanoTime();
    for (JobPorts view = seen; ; ) {
      Optional<List<PlacedStep>> steps = place(view, wishes, view.busy());
      if (steps.isPresent()) {
        StepLink hold = StepLink.open(view.first(), "hold", request(view, steps.get()));
        if (hold.answer().kind() == StepLink.READY) {
          return new StepBooking(view, steps.get(), hold);
        }
        hold.close();
        JobPorts fresh = JobPorts.look(view.first());
        // If the number is still free, the job has as many steps as it may have at once.
        if (fresh.nextStep() != view.nextStep() || !fresh.releases().equals(view.releases())) {
          view = fresh;
          continue;
        }
      }
      if (longest.isPresent() && System.nanoTime() - began >= longest.get().toNanos()) {
        throw new CommandException(
            "Unable to create step for job %s: Requested nodes are busy"
                .formatted(view.job().getId()));
      }
      view = view.next(longest.isPresent());
    }
  }

  private static Optional<List<PlacedStep>> place(
      JobPorts view, List<Wish> wishes, Map<Integer, Holding> others) {
    Map<Integer, Holding> busy = new HashMap<>(others);
    List<PlacedStep> steps = new ArrayList<>();
    for (Wish wish : wishes) {
      Optional<StepLayout> layout =
          StepLayout.of(view.job(), view.gpuTypes(), wish.request(), view.nextStep(), busy);
      if (layout.isEmpty()) {
        return Optional.empty();
      }
      layout.get().holdings().forEach((share, own) -> busy.merge(share, own, Holding::plus));
      steps.add(
          new PlacedStep(
              view.job(), view.nextStep(), wish.request(), layout.get(), wish.options()));
    }
    return Optional.of(steps);
  }

  /** All but the first two go into the job's record of steps, which StepJournal reads. */
  private static List<String> request(JobPorts view, List<PlacedStep> steps) {
    Map<Integer, Holding> held = new TreeMap<>();
    steps.stream()
        .filter(step -> !step.request().overlap())
        .forEach(
            step ->
                step.layout()
                    .holdings()
                    .forEach((share, own) -> held.merge(share, own, Holding::plus)));
    List<StepLayout.Part> parts =
        steps.stream().flatMap(step -> step.layout().parts().stream()).toList();
    List<String> nodes = parts.stream().map(StepLayout.Part::node).distinct().toList();
    PlacedStep first = steps.getFirst();
    List<String> fields =
        new ArrayList<>(
            List.of(
                "step=" + first.number(),
                "cpus=" + (view.isOfFormatOne() ? Holding.counts(held) : Holding.text(held)),
                "name=" + cut(first.options().name()),
                "node_list=" + HostList.compress(nodes),
                "nodes=" + nodes.size(),
                "tasks=" + parts.stream().mapToInt(part -> part.ranks().size()).sum(),
                "cpu_count="
                    + parts.stream().mapToInt(part -> part.own().cpus().cardinality()).sum()));
    Map.of(
            "gpus",
            parts.stream().mapToLong(part -> part.gpus().cardinality()).sum(),
            "memory_mib",
            parts.stream().mapToLong(part -> part.own().memoryMib()).sum(),
            "limit_s",
            first.options().limit().toSeconds())
        .forEach(
            (key, amount) -> {
              if (amount > 0) {
                fields.add(key + "=" + amount);
              }
            });
    return fields;
  }

  private static String cut(String name) {
    CharBuffer whole = CharBuffer.wrap(name);
    UTF_8.newEncoder().encode(whole, ByteBuffer.allocate(MAX_NAME_BYTES), true);
    return name.substring(0, whole.position());
  }

  public JobPorts ports() {
    return ports;
  }

  public List<PlacedStep> steps() {
    return steps;
  }

  /** This host's end of the connection that holds it. */
  public InetSocketAddress address() {
    return hold.localAddress();
  }

  /** Hands over the signals for the step and the calls of sattach, each on a thread of its own. */
  public void listen(Consumer<StepFrame> orders) {
    listener =
        Thread.startVirtualThread(
            () -> {
              try {
                while (true) {
                  StepFrame order = hold.receive();
                  Thread.startVirtualThread(() -> orders.accept(order));
                }
              } catch (IOException _) {
                // The step is over, or else its nodes tell of the job's end.
              }
            });
  }

  /**
   * Records how the step ended, and waits until the node has that, which the job's end could
   * otherwise overtake.
   */
  public void end(List<String> result) throws InterruptedException {
    if (listener == null) {
      listen(_ -> {});
    }
    hold.conclude(result);
    requireNonNull(listener).join(LONGEST_LEAVE);
  }

  @Override
  public void close() {
    hold.close();
  }
}
