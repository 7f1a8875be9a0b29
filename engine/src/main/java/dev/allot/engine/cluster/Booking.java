package dev.allot.engine.cluster;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.List;

/**
 * The resources on some nodes, and the licences, that a running or planned job holds for a period.
 */
public record Booking(Window window, List<NodeAllocation> parts, Resources licences) {
  /** A run that is being stopped is expected to have gone at any moment. */
  private static final Window OVERDUE = Window.until(Window.NOW + 1);

  public Booking during(Window other) {
    return new Booking(other, parts, licences);
  }

  /** What a job holds, and until when it may. */
  public static List<Booking> of(Job job) {
    if (!job.state().holdsNodes()) {
      return List.of();
    }
    Run run = job.presentRun();
    Run.Eviction eviction = run.eviction();
    Resources licences = job.spec().request().licences();
    long end = run.plannedEndMillis();
    long givenUp = eviction == null ? end : Math.min(end, eviction.atMillis());
    Window inUse = job.state().isStopping() ? OVERDUE : Window.until(givenUp);
    if (eviction == null || eviction.how() != Rank.Preemption.SUSPEND) {
      return List.of(new Booking(inUse, run.parts(), licences));
    }
    // No one knows how long a suspension lasts.
    Window kept =
        job.state().isStopping() ? OVERDUE : Window.until(end + JobSpec.HORIZON_SECONDS * 1000);
    List<NodeAllocation> rest =
        run.parts().stream()
            .map(
                part ->
                    new NodeAllocation(
                        part.node(),
                        part.tasks(),
                        part.held().minus(cpus(part)),
                        part.gpuIndices()))
            .toList();
    Booking allButCpus = new Booking(kept, rest, licences);
    return run.suspended() ? List.of(allButCpus) : List.of(allButCpus, cpusOf(run, inUse));
  }

  /** The part of a run that a suspension gives up. */
  public static Booking cpusOf(Run run, Window window) {
    return new Booking(
        window,
        run.parts().stream()
            .map(part -> new NodeAllocation(part.node(), part.tasks(), cpus(part), List.of()))
            .toList(),
        Resources.NONE);
  }

  private static Resources cpus(NodeAllocation part) {
    return Resources.of(part.held().get(Resources.CPU), 0)
        .plus(Resources.BANDWIDTH, part.held().get(Resources.BANDWIDTH))
        .plus(Resources.WAYS, part.held().get(Resources.WAYS));
  }
}
