package dev.allot.scheduler.links.nodes;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.LicenceUse;
import dev.allot.api.internal.v1.NodeStatus;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.NodeActivity;
import dev.allot.engine.cluster.LicenceFeature;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.resources.Node;
import dev.allot.mapping.ResourceMessages;
import dev.allot.mapping.TopologyMessages;
import dev.allot.scheduler.mapping.BackendMessages;
import dev.allot.scheduler.mapping.StepMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the messages of one stream from the node service into the engine's events. */
public final class EventDecoder {
  private final Consumer<Event> events;

  /** The nodes that have arrived so far; null once the opening picture is whole. */
  private @Nullable List<Node> opening = new ArrayList<>();

  private Topology topology = Topology.FLAT;

  public EventDecoder(Consumer<Event> events) {
    this.events = events;
  }

  public boolean isSynced() {
    return opening == null;
  }

  public void accept(ControlResponse response) {
    switch (response.getEventCase()) {
      case NODE -> {
        if (opening != null) {
          opening.add(node(response.getNode()));
        } else {
          events.accept(new Event.NodeChanged(node(response.getNode())));
        }
      }
      case SYNCED -> {
        if (opening != null) {
          events.accept(new Event.Inventory(opening, topology));
          opening = null;
        }
      }
      case TOPOLOGY -> {
        topology = TopologyMessages.topology(response.getTopology());
        if (opening == null) {
          events.accept(new Event.TopologyChanged(topology));
        }
      }
      case LICENCES ->
          events.accept(
              new Event.Licences(
                  response.getLicences().getFeaturesList().stream()
                      .map(EventDecoder::feature)
                      .toList()));
      case NODE_REMOVED -> events.accept(new Event.NodeRemoved(response.getNodeRemoved()));
      case REPORT -> events.accept(report(response.getReport()));
      case EVENT_NOT_SET -> {} // A newer node service may say more than this scheduler knows.
    }
  }

  private static LicenceFeature feature(LicenceUse use) {
    return new LicenceFeature(
        use.getSeats().getName(),
        use.getSeats().getIssued(),
        use.getSeats().getInUse(),
        use.getItemised()
            ? use.getCheckoutsList().stream()
                .map(
                    one ->
                        new LicenceFeature.Checkout(one.getUser(), one.getHost(), one.getCount()))
                .toList()
            : null);
  }

  private static Node node(NodeStatus status) {
    if (!status.hasBackend()) {
      throw new IllegalStateException("The node service is older than this scheduler. Upgrade it.");
    }
    return new Node(
        status.getName(),
        ResourceMessages.resources(status.getCapacity()),
        status.getGpuTypesList(),
        Set.copyOf(status.getFeaturesList()),
        status.getWeight(),
        status.getUnavailableReason().isEmpty(),
        BackendMessages.backend(status.getBackend()));
  }

  private static Event.Report report(RunReport report) {
    return new Event.Report(
        report.getId().getJob(),
        report.getId().getAttempt(),
        report.hasStart() ? start(report.getStart()) : null,
        report.hasEnd() ? end(report.getEnd(), report.getStart()) : null);
  }

  private static Event.Start start(RunStart start) {
    return new Event.Start(
        Timestamps.toMillis(start.getTime()),
        new JobPaths(start.getWorkDir(), start.getStdoutPath(), start.getStderrPath()));
  }

  private static Event.End end(RunEnd end, RunStart start) {
    Event.Cause cause =
        switch (end.getCause()) {
          case END_CAUSE_EXITED, END_CAUSE_STOPPED, END_CAUSE_UNSPECIFIED, UNRECOGNIZED ->
              Event.Cause.EXITED;
          case END_CAUSE_CANCELLED -> Event.Cause.CANCELLED;
          case END_CAUSE_TIME_LIMIT -> Event.Cause.TIME_LIMIT;
          case END_CAUSE_OUT_OF_MEMORY -> Event.Cause.OUT_OF_MEMORY;
          case END_CAUSE_LAUNCH_FAILED -> Event.Cause.LAUNCH_FAILED;
          case END_CAUSE_NODE_DIED -> Event.Cause.NODE_DIED;
          case END_CAUSE_NODE_LOST -> Event.Cause.NODE_LOST;
        };
    return new Event.End(
        Timestamps.toMillis(end.getTime()),
        cause,
        end.hasExitCode() ? end.getExitCode() : null,
        end.hasSignal() ? end.getSignal() : null,
        end.getMessage(),
        end.hasConsumption()
            ? ResourceMessages.consumption(end.getConsumption())
                .withGpuMillis(gpuMillis(end, start))
            : null,
        StepMessages.steps(end.getStepsList()),
        end.hasSuspendedTime() ? Durations.toMillis(end.getSuspendedTime()) : null);
  }

  /** Each sample covers the time since the one before. The last holds until the end. */
  private static @Nullable Long gpuMillis(RunEnd end, RunStart start) {
    double busy = 0;
    boolean sampled = false;
    for (NodeActivity node : start.hasTime() ? end.getActivityList() : List.<NodeActivity>of()) {
      long from = Timestamps.toMillis(start.getTime());
      for (int index = 0; index < node.getSeriesCount(); index++) {
        ActivitySample sample = node.getSeries(index);
        long to =
            Timestamps.toMillis(
                index == node.getSeriesCount() - 1 ? end.getTime() : sample.getTime());
        busy +=
            sample.getGpusList().stream().mapToDouble(GpuSample::getLoad).sum()
                * (double) Math.max(0, to - from);
        sampled |= sample.getGpusCount() > 0;
        from = to;
      }
    }
    return sampled ? Math.round(busy) : null;
  }
}
