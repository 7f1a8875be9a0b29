package dev.allot.agent.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.AttachRequest;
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
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A spool, supervisors, a stream and a clock in memory. All but the core outlive a crash. */
final class FakeNode implements Spool, Processes, Uplink, Timers {
  private record Timer(long dueMillis, Runnable task) {}

  /** A run in the spool. */
  static final class Kept {
    RunReport report;
    boolean recorded;
    boolean claimed;
    boolean stopped;
  }

  final Map<RunId, Kept> kept = new LinkedHashMap<>();
  final List<RunId> starts = new ArrayList<>();
  final List<AttachRequest> sent = new ArrayList<>();

  /** Supervisors that were asked for and have yet to claim their run. */
  final Deque<RunId> launching = new ArrayDeque<>();

  AgentCore core;
  boolean connected;
  boolean diskFull;

  private final Set<RunId> watched = new HashSet<>();
  private final Deque<RunId> changed = new ArrayDeque<>();
  private final List<Timer> timers = new ArrayList<>();
  private Epochs epochs = Epochs.NONE;
  private long nowMillis;

  void restartAgent() throws IOException {
    watched.clear();
    changed.clear();
    timers.clear();
    Hello identity = Hello.newBuilder().setNode("n1").build();
    core =
        new AgentCore(
            identity,
            this,
            this,
            () -> {},
            NodeSystem::getDefaultInstance,
            this,
            this,
            new Random(nowMillis));
    core.start();
  }

  void claimNext() {
    RunId id = launching.poll();
    Kept run = kept.get(id);
    if (run != null && run.recorded) {
      run.recorded = false;
      run.claimed = true;
      starts.add(id);
      run.report = run.report.toBuilder().setStart(RunStart.getDefaultInstance()).build();
      changed.add(id);
    }
  }

  void exit(RunId id) {
    Kept run = kept.get(id);
    if (run != null && run.claimed && !run.report.hasEnd()) {
      EndCause cause = run.stopped ? EndCause.END_CAUSE_STOPPED : EndCause.END_CAUSE_EXITED;
      run.report = run.report.toBuilder().setEnd(RunEnd.newBuilder().setCause(cause)).build();
      changed.add(id);
    }
  }

  /** Delivers what supervisors have to say, and the timers that fall due. */
  void pass(long millis) {
    for (RunId id = changed.poll(); id != null; id = changed.poll()) {
      if (watched.contains(id) && kept.containsKey(id)) {
        core.onReport(kept.get(id).report);
      }
    }
    nowMillis += millis;
    List<Timer> due = timers.stream().filter(timer -> timer.dueMillis() <= nowMillis).toList();
    timers.removeAll(due);
    due.forEach(timer -> timer.task().run());
  }

  private Kept keep(RunId id) throws IOException {
    requireRoom();
    Kept run = kept.computeIfAbsent(id, _ -> new Kept());
    run.report = RunReport.newBuilder().setId(id).build();
    return run;
  }

  private void requireRoom() throws IOException {
    if (diskFull) {
      throw new IOException("No space left on device");
    }
  }

  @Override
  public String id() {
    return "spool";
  }

  @Override
  public Epochs epochs() {
    return epochs;
  }

  @Override
  public void storeEpochs(Epochs higher) throws IOException {
    requireRoom();
    epochs = higher;
  }

  @Override
  public List<Entry> recover() {
    return kept.values().stream().map(run -> new Entry(run.report, run.claimed)).toList();
  }

  @Override
  public void record(Run run) throws IOException {
    assertThat(kept).doesNotContainKey(run.getId());
    keep(run.getId()).recorded = true;
  }

  @Override
  public boolean withdraw(RunId id, RunEnd end) throws IOException {
    if (kept.containsKey(id) && kept.get(id).claimed) {
      return false;
    }
    Kept run = keep(id);
    run.recorded = false;
    run.report = run.report.toBuilder().setEnd(end).build();
    return true;
  }

  @Override
  public void remove(RunId id) {
    Kept run = kept.remove(id);
    assertThat(run == null || run.report.hasEnd()).as("only ended runs are removed").isTrue();
  }

  @Override
  public void launch(RunId id) {
    launching.add(id);
    watch(id);
  }

  @Override
  public void watch(RunId id) {
    watched.add(id);
    changed.add(id);
  }

  @Override
  public void stop(RunId id, StopReason reason) {
    kept.get(id).stopped = true;
  }

  @Override
  public void limit(Run order) {}

  @Override
  public void suspend(RunId id, boolean suspended) {}

  @Override
  public void signal(RunSignal signal) {}

  @Override
  public void connect() {
    connected = true;
  }

  @Override
  public void send(AttachRequest message) {
    sent.add(message);
  }

  @Override
  public void disconnect() {
    connected = false;
  }

  @Override
  public void sendOutput(OpenOutput order, boolean follow) {}

  @Override
  public void sendFindings(Inspect order) {}

  @Override
  public void stopFollowing(RunId id) {}

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(nowMillis);
  }

  @Override
  public void after(Duration delay, Runnable task) {
    timers.add(new Timer(nowMillis + delay.toMillis(), task));
  }
}
