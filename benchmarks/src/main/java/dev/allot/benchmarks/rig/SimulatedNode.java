package dev.allot.benchmarks.rig;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.agent.core.AgentCore;
import dev.allot.agent.core.Epochs;
import dev.allot.agent.core.Processes;
import dev.allot.agent.core.Spool;
import dev.allot.agent.core.Timers;
import dev.allot.agent.core.Uplink;
import dev.allot.api.internal.v1.AgentServiceGrpc;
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
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.api.v1.NodeSystem;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs a real agent's core with fakes in place of its disk and its processes. */
final class SimulatedNode implements Spool, Processes, Uplink, Timers {
  private static final Logger QUIET = Logger.getLogger(AgentCore.class.getName());

  static {
    QUIET.setLevel(Level.SEVERE);
  }

  private final AgentServiceGrpc.AgentServiceStub stub;
  private final ScheduledExecutorService thread;
  private final AtomicLong launches;
  private final Hello identity;
  private final Map<RunId, RunReport> living = new LinkedHashMap<>();
  private final Set<RunId> scripts = new HashSet<>();
  private @Nullable AgentCore core;
  private @Nullable ClientCallStreamObserver<AttachRequest> stream;
  private int streams;
  private Epochs epochs = Epochs.NONE;
  private boolean keeps;

  SimulatedNode(
      Hello identity,
      AgentServiceGrpc.AgentServiceStub stub,
      ScheduledExecutorService thread,
      AtomicLong launches) {
    this.identity = identity;
    this.stub = stub;
    this.thread = thread;
    this.launches = launches;
  }

  void start() {
    core =
        new AgentCore(
            identity,
            this,
            this,
            () -> {},
            NodeSystem::getDefaultInstance,
            this,
            this,
            new SplittableRandom());
    try {
      core.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void keepJobs(boolean keep) {
    keeps = keep;
    if (!keep) {
      List.copyOf(scripts).forEach(id -> end(id, EndCause.END_CAUSE_EXITED));
    }
  }

  @Override
  public String id() {
    return "simulated";
  }

  @Override
  public Epochs epochs() {
    return epochs;
  }

  @Override
  public void storeEpochs(Epochs higher) {
    epochs = higher;
  }

  @Override
  public List<Entry> recover() {
    return List.of();
  }

  @Override
  public void record(Run run) {
    if (!run.getHolds()) {
      scripts.add(run.getId());
    }
  }

  @Override
  public boolean withdraw(RunId id, RunEnd end) {
    return !living.containsKey(id);
  }

  @Override
  public void remove(RunId id) {
    scripts.remove(id);
  }

  @Override
  public void launch(RunId id) {
    launches.incrementAndGet();
    RunReport started =
        RunReport.newBuilder()
            .setId(id)
            .setStart(
                RunStart.newBuilder()
                    .setTime(timestamp())
                    .setWorkDir("/")
                    .setStdoutPath("/dev/null")
                    .setStderrPath("/dev/null"))
            .build();
    living.put(id, started);
    tell(started);
    if (!keeps && scripts.contains(id)) {
      end(id, EndCause.END_CAUSE_EXITED);
    }
  }

  @Override
  public void watch(RunId id) {}

  @Override
  public void stop(RunId id, StopReason reason) {
    end(id, EndCause.END_CAUSE_STOPPED);
  }

  @Override
  public void limit(Run order) {}

  @Override
  public void suspend(RunId id, boolean suspended) {}

  @Override
  public void signal(RunSignal signal) {}

  @Override
  public void connect() {
    int number = ++streams;
    stream =
        (ClientCallStreamObserver<AttachRequest>)
            stub.attach(
                new StreamObserver<>() {
                  @Override
                  public void onNext(AttachResponse message) {
                    pass(agent -> agent.onMessage(message));
                  }

                  @Override
                  public void onError(Throwable error) {
                    pass(agent -> agent.onDisconnected(error.toString()));
                  }

                  @Override
                  public void onCompleted() {
                    pass(agent -> agent.onDisconnected("The stream ended."));
                  }

                  private void pass(Consumer<AgentCore> event) {
                    thread.execute(
                        () -> {
                          if (number == streams) {
                            event.accept(requireNonNull(core));
                          }
                        });
                  }
                });
  }

  @Override
  public void send(AttachRequest message) {
    requireNonNull(stream).onNext(message);
  }

  @Override
  public void disconnect() {
    streams++;
    requireNonNull(stream).cancel("The agent left", null);
  }

  @Override
  public void sendOutput(OpenOutput order, boolean follow) {}

  @Override
  public void sendFindings(Inspect order) {}

  @Override
  public void stopFollowing(RunId id) {}

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public void after(Duration delay, Runnable task) {
    Future<?> _ = thread.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void end(RunId id, EndCause cause) {
    RunReport started = living.remove(id);
    if (started != null) {
      tell(
          started.toBuilder()
              .setEnd(RunEnd.newBuilder().setTime(timestamp()).setCause(cause).setExitCode(0))
              .build());
    }
  }

  private void tell(RunReport report) {
    thread.execute(() -> requireNonNull(core).onReport(report));
  }

  private static Timestamp timestamp() {
    return Timestamps.fromMillis(System.currentTimeMillis());
  }
}
