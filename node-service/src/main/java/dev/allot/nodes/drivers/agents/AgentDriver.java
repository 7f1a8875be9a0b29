package dev.allot.nodes.drivers.agents;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.Welcome;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.NodeSystem;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.Machine;
import dev.allot.nodes.spi.OrderEpoch;
import dev.allot.nodes.spi.ReportChecks;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds each agent's stream. Like the core it is deterministic, and called by one thread at a time.
 */
public final class AgentDriver implements Driver, DriverSource.Running {
  static final Backend BACKEND =
      Backend.of(
          "agent",
          "",
          Set.of(
              Capability.CAPABILITY_SIGNALS,
              Capability.CAPABILITY_SUSPENSION,
              Capability.CAPABILITY_REDIRECTION,
              Capability.CAPABILITY_TIME_WARNING,
              Capability.CAPABILITY_SPREADING,
              Capability.CAPABILITY_NOTICES,
              Capability.CAPABILITY_STEPS,
              Capability.CAPABILITY_IMAGES,
              Capability.CAPABILITY_COMPONENTS),
          Set.of(
              Backend.Trait.SENDS_FILES,
              Backend.Trait.NEEDS_OWN_ALLOCATION_ONLY,
              Backend.Trait.FIXED_HARDWARE),
          List.of());

  private static final long SHORTEST_BEAT_MILLIS = 2000;
  private static final long LONGEST_BEAT_MILLIS = 30_000;

  /** Each stream that is open slows a newcomer's heartbeat, so that all together stay cheap. */
  private static final long BEAT_MILLIS_PER_STREAM = 2;

  /** How late a heartbeat may be. */
  private static final long LATE_MILLIS = 8000;

  private final Set<Session> sessions = new LinkedHashSet<>();
  private final Map<String, Session> attached = new HashMap<>();
  private final long epoch;
  private final DriverEvents events;

  private final InstantSource clock;

  /** What an agent said of itself when it attached. The skew includes the time that this took. */
  record Greeting(String version, long skewMillis) {}

  public AgentDriver(long epoch, DriverEvents events, InstantSource clock) {
    this.clock = clock;
    this.epoch = epoch;
    this.events = events;
  }

  /** Takes a new stream, whose token names this node. */
  public StreamReceiver<AttachRequest> open(String node, StreamSender<AttachResponse> link) {
    Session session = new Session(node, link);
    sessions.add(session);
    return session;
  }

  /** Closes a node's streams, those that have yet to say hello too. */
  @Override
  public void expel(String node, StatusRuntimeException why) {
    sessions.stream()
        .filter(session -> session.node.equals(node))
        .toList()
        .forEach(session -> session.close(why));
  }

  /** By node. */
  Map<String, Greeting> greetings() {
    return new HashMap<>(Maps.transformValues(attached, session -> session.greeting));
  }

  /** Counts time for which this leader was listening, and closes the streams that say nothing. */
  @Override
  public void served(long millis) {
    for (Session session : List.copyOf(sessions)) {
      session.reportRefusals();
      session.quietMillis += millis;
      if (session.quietMillis >= session.beatMillis + LATE_MILLIS) {
        session.close(
            ApiErrors.unavailable(
                "No heartbeat came for %d s."
                    .formatted((session.beatMillis + LATE_MILLIS) / 1000)));
      }
    }
  }

  /** Its streams end with the term. */
  @Override
  public void stop() {}

  @Override
  public void put(String node, Run run, OrderEpoch orderEpoch) {
    Session session = requireNonNull(attached.get(node));
    if (run.hasLaunch()
        && !session.takesImagesAndComponents
        && (run.hasComponent() || !run.getLaunch().getJob().getContainerImage().isEmpty())) {
      session.refused.add(run.getId());
      return;
    }
    send(node, under(orderEpoch).setPut(run));
  }

  @Override
  public void drop(String node, RunId id, OrderEpoch orderEpoch) {
    requireNonNull(attached.get(node)).refused.remove(id);
    send(node, under(orderEpoch).setDrop(id));
  }

  @Override
  public void signal(String node, RunSignal signal, OrderEpoch orderEpoch) {
    send(node, under(orderEpoch).setSignal(signal));
  }

  @Override
  public void reboot(String node, String boot) {
    send(node, AttachResponse.newBuilder().setReboot(boot));
  }

  @Override
  public void openOutput(OpenOutput order) {
    send(order.getQuery().getNode(), AttachResponse.newBuilder().setOpenOutput(order));
  }

  @Override
  public void inspect(Inspect order) {
    send(order.getInspection().getNode(), AttachResponse.newBuilder().setInspect(order));
  }

  private static AttachResponse.Builder under(OrderEpoch orderEpoch) {
    return AttachResponse.newBuilder()
        .setSchedulerEpoch(orderEpoch.epoch())
        .setSchedulerStream(orderEpoch.stream());
  }

  private void send(String node, AttachResponse.Builder order) {
    requireNonNull(attached.get(node)).link.send(order.setNodeEpoch(epoch).build());
  }

  private final class Session implements StreamReceiver<AttachRequest> {
    final String node;
    final StreamSender<AttachResponse> link;
    final Set<RunId> refused = new LinkedHashSet<>();
    boolean takesImagesAndComponents;
    long quietMillis;
    long beatMillis = SHORTEST_BEAT_MILLIS;
    Greeting greeting = new Greeting("", 0);
    ReportedRuns runs = new ReportedRuns(0);

    Session(String node, StreamSender<AttachResponse> link) {
      this.node = node;
      this.link = link;
    }

    @Override
    public void onMessage(AttachRequest message) {
      if (!sessions.contains(this)) {
        return;
      }
      quietMillis = 0;
      if (message.hasHello() == equals(attached.get(node))) {
        close(ApiErrors.invalid("hello", "must be a stream's first message, and only that."));
        return;
      }
      switch (message.getMessageCase()) {
        case HELLO -> greet(message.getHello());
        case REPORT -> report(message.getReport());
        case FORGOTTEN -> {
          runs.forget(message.getForgotten());
          events.forgotten(node, message.getForgotten());
        }
        case HEARTBEAT -> {
          events.checked(node, message.getHeartbeat().getHealthProblem());
          measured(message.getHeartbeat().getSystem());
        }
        case REBOOT_FAILURE -> events.unfit(node, message.getRebootFailure());
        case MESSAGE_NOT_SET -> {}
      }
      if (sessions.contains(this)) {
        events.heard(node);
      }
    }

    @Override
    public void onClosed() {
      sessions.remove(this);
      if (attached.remove(node, this)) {
        events.silent(node);
      }
    }

    void close(StatusRuntimeException why) {
      onClosed();
      link.close(why);
    }

    void reportRefusals() {
      for (RunId id : List.copyOf(refused)) {
        refused.remove(id);
        events.reported(
            node,
            RunReport.newBuilder()
                .setId(id)
                .setEnd(
                    RunEnd.newBuilder()
                        .setTime(Timestamps.fromMillis(clock.millis()))
                        .setCause(EndCause.END_CAUSE_LAUNCH_FAILED)
                        .setMessage(
                            "The agent of "
                                + node
                                + " is too old to run a job in an image, or a heterogeneous job. Have it upgraded."))
                .build());
      }
    }

    private void report(RunReport report) {
      try {
        ReportChecks.check(report);
        runs.add(report);
      } catch (StatusRuntimeException refusal) {
        close(refusal);
        return;
      }
      events.reported(node, report);
    }

    private void greet(Hello hello) {
      try {
        Machine machine = HelloChecks.machine(node, hello);
        runs = new ReportedRuns(machine.cpus());
        hello.getRunsList().forEach(runs::add);
        if (hello.getEarlierSpoolLost()) {
          events.replaces(machine);
        }
        events.admit(machine);
      } catch (StatusRuntimeException refusal) {
        close(refusal);
        return;
      }
      takesImagesAndComponents = hello.getTakesImagesAndComponents();
      greeting = new Greeting(hello.getVersion(), hello.getClockMillis() - clock.millis());
      Session replaced = attached.put(node, this);
      if (replaced != null) {
        replaced.close(ApiErrors.unavailable("A newer stream has replaced this one."));
      }
      beatMillis =
          Math.clamp(
              BEAT_MILLIS_PER_STREAM * sessions.size(), SHORTEST_BEAT_MILLIS, LONGEST_BEAT_MILLIS);
      Welcome.Builder welcome =
          Welcome.newBuilder().setHeartbeatInterval(Durations.fromMillis(beatMillis));
      send(node, AttachResponse.newBuilder().setWelcome(welcome));
      events.attached(node, AgentDriver.this, hello.getRunsList(), hello.getHealthProblem());
      measured(hello.getSystem());
    }

    /** It is only ever shown, so what cannot be is no reason to turn the node away. */
    private void measured(NodeSystem system) {
      if (system.getSerializedSize() > 0 && HelloChecks.canBeShown(system)) {
        events.measured(node, system);
      }
    }
  }
}
