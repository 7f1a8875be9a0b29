package dev.allot.cli.steps.port;

import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.submit.steps.Holding;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.submit.tasks.World;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The connections to the nodes of one step, one for each member of its world. */
public final class StepNodes implements AutoCloseable {
  private final List<StepLink> links;

  private StepNodes(List<StepLink> links) {
    this.links = links;
  }

  /** Has each node set up its part of the step. If one cannot, none is kept. */
  public static StepNodes open(World world, List<StepBooking> bookings)
      throws InterruptedException {
    Map<String, JobPorts> jobs =
        bookings.stream()
            .map(StepBooking::ports)
            .collect(Collectors.toMap(ports -> ports.job().getId(), ports -> ports));
    return open(
        world.members().stream()
            .<Supplier<StepLink>>map(
                member ->
                    () ->
                        run(
                            member.node(),
                            requireNonNull(jobs.get(member.step().job().getId()))
                                .port(member.part().share()),
                            grant(member)))
            .toList());
  }

  /** For a task on each of some of a job's nodes that is no step, and so holds nothing. */
  public static StepNodes openUnbooked(List<JobNode> nodes) throws InterruptedException {
    return open(
        nodes.stream()
            .<Supplier<StepLink>>map(
                node -> () -> run(node.name(), node.job().port(node.share()), List.of("step=-1")))
            .toList());
  }

  private static StepLink run(String node, StepPort port, List<String> fields) {
    try {
      return StepLink.open(port, "run", fields);
    } catch (CommandException e) {
      throw new CommandException(node + ": " + e.getMessage());
    }
  }

  private static StepNodes open(List<Supplier<StepLink>> dials) throws InterruptedException {
    if (dials.size() == 1) {
      return new StepNodes(List.of(dials.getFirst().get()));
    }
    List<CompletableFuture<StepLink>> pending =
        dials.stream()
            .map(dial -> CompletableFuture.supplyAsync(dial, Thread::startVirtualThread))
            .toList();
    List<StepLink> links = new ArrayList<>();
    try {
      for (CompletableFuture<StepLink> link : pending) {
        links.add(link.get());
      }
      return new StepNodes(links);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      if (links.size() < pending.size()) {
        pending.forEach(
            link -> {
              var _ = link.thenAccept(StepLink::close);
            });
      }
    }
  }

  private static List<String> grant(World.Member member) {
    StepRequest request = member.step().request();
    Holding own = member.part().own();
    List<String> fields =
        new ArrayList<>(
            List.of(
                "step=" + member.step().number(),
                "gpu_mask=" + hex(member.part().gpus()),
                "memory_bytes=" + (Math.min(own.memoryMib(), Long.MAX_VALUE >> 20) << 20)));
    boolean exact = request.extent() == StepRequest.Extent.EXACT;
    if (exact || !request.overlap()) {
      fields.addAll(
          List.of(
              "cpu_mask=" + hex(own.cpus()),
              "books=" + (request.overlap() ? 0 : 1),
              "borrows=" + (exact ? 0 : 1)));
    }
    return fields;
  }

  private static String hex(BitSet slots) {
    return HexFormat.of().formatHex(slots.toByteArray());
  }

  public int size() {
    return links.size();
  }

  public StepLink link(int index) {
    return links.get(index);
  }

  /** No two messages to all overtake each other. */
  public synchronized void tellAll(char kind, String text) {
    links.forEach(link -> link.send(kind, text));
  }

  /** A node kills its tasks when it finds its connection closed. */
  @Override
  public void close() {
    links.forEach(StepLink::close);
  }
}
