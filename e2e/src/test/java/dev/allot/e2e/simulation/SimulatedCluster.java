package dev.allot.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.accounting.ledger.Ledger;
import dev.allot.accounting.ledger.LedgerEntry;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.nodes.core.StoredNode;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.commit.Command;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Two schedulers, two node services, a ledger and three nodes, with things going wrong. */
final class SimulatedCluster {
  final SchedulerTables tables;
  final Map<RunId, RunReport> everRun = new LinkedHashMap<>();
  final Set<RunId> bereft = new HashSet<>();
  final Map<List<Long>, LedgerEntry> ledgerRows = new LinkedHashMap<>();

  private final World world;
  private final List<SchedulerReplica> schedulers = new ArrayList<>();
  private final List<AgentReplica> agents = new ArrayList<>();
  private final List<Replica> all = new ArrayList<>();

  SimulatedCluster(World world) {
    this.world = world;
    tables = new SchedulerTables(world);
    Schema accounting = new Schema(world);
    Ledger ledger = new Ledger(entries -> accounting.transact(() -> addMissing(entries)));
    Schema nodes = new Schema(world);
    SortedMap<String, StoredNode> inventory = new TreeMap<>();
    List<NodeReplica> nodeServices =
        List.of(new NodeReplica(world, nodes, inventory), new NodeReplica(world, nodes, inventory));
    for (int i = 0; i < 2; i++) {
      schedulers.add(new SchedulerReplica(world, tables, nodeServices, ledger::record));
    }
    for (String name : List.of("n1", "n2", "n3")) {
      agents.add(new AgentReplica(world, name, new Computer(world, everRun, bereft), nodeServices));
    }
    Stream.of(nodeServices, schedulers, agents).forEach(all::addAll);
    all.forEach(Replica::start);
    world.newLife().every(8000, this::goWrong);
  }

  /** Sends a command to one scheduler or the other until one says that it is done. */
  void insistAfter(long millis, Supplier<Command> commands, Consumer<Answer.Done> onDone) {
    world.after(millis, () -> insist(commands, onDone));
  }

  private void insist(Supplier<Command> commands, Consumer<Answer.Done> onDone) {
    Command command = commands.get();
    world.any(schedulers).post(command);
    world.after(
        1000,
        () -> {
          boolean heard =
              command.answer().state() == Future.State.SUCCESS
                  && !(world.faulty && world.random.nextInt(5) == 0);
          if (heard && command.answer().resultNow() instanceof Answer.Done done) {
            onDone.accept(done);
          } else {
            insist(commands, onDone);
          }
        });
  }

  private void goWrong() {
    if (world.faulty) {
      switch (world.random.nextInt(13)) {
        case 0 -> world.any(agents).losePower();
        case 1, 2, 3 -> world.any(all).freeze();
        case 4, 5, 6 -> world.any(all).hangLease();
        default -> world.any(all).crash();
      }
    }
  }

  private int addMissing(List<LedgerEntry> entries) {
    int before = ledgerRows.size();
    for (LedgerEntry entry : entries) {
      List<Long> key = List.of(entry.job(), (long) entry.attempt(), (long) entry.interval());
      assertThat(ledgerRows.computeIfAbsent(key, _ -> entry)).isEqualTo(entry);
    }
    return ledgerRows.size() - before;
  }
}
