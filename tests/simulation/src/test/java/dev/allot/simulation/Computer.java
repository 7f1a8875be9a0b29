package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import dev.allot.agent.core.Epochs;
import dev.allot.agent.core.Processes;
import dev.allot.agent.core.Spool;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.internal.v1.StopReason;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A node's disk and supervisors, which outlive its agent. Starts are checked as they happen. */
final class Computer implements Spool, Processes {
  static final int CPUS = 2;

  private static final class Folder {
    Run run;
    RunReport report;
    boolean claimed;
    boolean stopsOnceClaimed;
    long startedAt;

    boolean lives() {
      return claimed && !report.hasEnd();
    }
  }

  private final World world;
  private final Witness witness;
  private final InstantSource clock;
  private final Map<RunId, Folder> folders = new LinkedHashMap<>();
  private final Set<RunId> watched = new HashSet<>();
  private Consumer<RunReport> agent;
  private Epochs epochs = Epochs.NONE;

  Computer(World world, Witness witness, InstantSource clock) {
    this.world = world;
    this.witness = witness;
    this.clock = clock;
  }

  void reportTo(Consumer<RunReport> newAgent) {
    agent = newAgent;
    watched.clear();
    folders.values().forEach(folder -> folder.stopsOnceClaimed = false);
  }

  void loseAllProcesses() {
    folders.values().stream()
        .filter(folder -> folder.lives() && folder.run.getHolds())
        .forEach(folder -> witness.lostANode(folder.report.getId()));
    folders.values().removeIf(folder -> !folder.claimed && !folder.report.hasEnd());
    folders.values().forEach(folder -> end(folder, EndCause.END_CAUSE_NODE_DIED));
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
  public void storeEpochs(Epochs higher) {
    world.mayCrash();
    epochs = higher;
  }

  @Override
  public List<Entry> recover() {
    return folders.values().stream()
        .map(folder -> new Entry(folder.report, folder.claimed))
        .toList();
  }

  @Override
  public void record(Run run) {
    world.mayCrash();
    folder(run.getId()).run = run;
  }

  @Override
  public boolean withdraw(RunId id, RunEnd end) {
    world.mayCrash();
    Folder folder = folder(id);
    if (!folder.claimed) {
      folder.report = folder.report.toBuilder().setEnd(end).build();
    }
    return !folder.claimed;
  }

  @Override
  public void remove(RunId id) {
    world.mayCrash();
    folders.remove(id);
  }

  @Override
  public void launch(RunId id) {
    world.mayCrash();
    watch(id);
    // A slow supervisor may still be on its way when the next agent starts another.
    int longest = world.random.nextInt(4) == 0 ? 20_000 : 300;
    world.after(world.random.nextInt(longest), () -> claim(folders.get(id)));
  }

  @Override
  public void watch(RunId id) {
    watched.add(id);
    agent.accept(folders.get(id).report);
  }

  @Override
  public void stop(RunId id, StopReason reason) {
    world.mayCrash();
    folders.get(id).stopsOnceClaimed = true;
    obeyStop(id);
  }

  private void obeyStop(RunId id) {
    world.after(
        world.random.nextInt(300, 2000), () -> end(folders.get(id), EndCause.END_CAUSE_STOPPED));
  }

  @Override
  public void limit(Run order) {}

  @Override
  public void suspend(RunId id, boolean suspended) {}

  @Override
  public void signal(RunSignal signal) {}

  private Folder folder(RunId id) {
    Folder folder = folders.computeIfAbsent(id, _ -> new Folder());
    if (folder.report == null) {
      folder.report = RunReport.newBuilder().setId(id).build();
    }
    return folder;
  }

  private void claim(Folder folder) {
    if (folder == null || folder.claimed || folder.report.hasEnd()) {
      return;
    }
    RunId id = folder.report.getId();
    if (!folder.run.getHolds()) {
      witness.started(id);
      assertThat(folder.run.getOtherPortsList())
          .as("a script starts only once all its other nodes have")
          .hasSize(folder.run.getSharesCount() - 1);
    }
    folder.claimed = true;
    folder.startedAt = world.now;
    int busy =
        folders.values().stream()
            .filter(Folder::lives)
            .mapToInt(live -> live.run.getShares(0).getResources().getCpus())
            .sum();
    assertThat(busy).as("no node is overcommitted").isLessThanOrEqualTo(CPUS);
    RunStart.Builder start = RunStart.newBuilder().setTime(Timestamps.fromMillis(clock.millis()));
    update(folder, folder.report.toBuilder().setStart(start.setWorkDir("/")).build());
    if (folder.stopsOnceClaimed) {
      obeyStop(id);
    }
    if (!folder.run.getHolds()) {
      world.after(world.random.nextInt(15_000), () -> end(folder, EndCause.END_CAUSE_EXITED));
    }
  }

  private void end(Folder folder, EndCause cause) {
    if (folder != null && folder.lives()) {
      // A supervisor reads the time of day once.
      long started = Timestamps.toMillis(folder.report.getStart().getTime());
      RunEnd.Builder end =
          RunEnd.newBuilder()
              .setTime(Timestamps.fromMillis(started + world.now - folder.startedAt));
      if (!folder.run.getHolds()) {
        witness.ended(folder.report.getId(), cause);
      }
      if (cause == EndCause.END_CAUSE_EXITED) {
        end.setExitCode(0);
      }
      update(folder, folder.report.toBuilder().setEnd(end.setCause(cause)).build());
    }
  }

  private void update(Folder folder, RunReport report) {
    folder.report = report;

    if (watched.contains(report.getId())) {
      agent.accept(report);
    }
  }
}
