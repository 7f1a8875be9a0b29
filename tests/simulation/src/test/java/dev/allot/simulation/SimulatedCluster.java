package dev.allot.simulation;

import dev.allot.nodes.core.StoredNode;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.Committed;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Two schedulers, two node services, a ledger and three nodes, with things going wrong. */
final class SimulatedCluster {
  final SchedulerTables tables;
  final SimulatedLedger ledger;
  final Witness witness;
  private final World world;
  private final Schema nodes;
  private final List<SchedulerReplica> schedulers = new ArrayList<>();
  private final List<AgentReplica> agents = new ArrayList<>();
  private final List<Replica> all = new ArrayList<>();
  private int unanswered;

  SimulatedCluster(World world) {
    this.world = world;
    tables = new SchedulerTables(world);
    ledger = new SimulatedLedger(world);
    witness = new Witness(world, tables);
    nodes = new Schema(world);
    SortedMap<String, StoredNode> inventory = new TreeMap<>();
    List<NodeReplica> nodeServices =
        List.of(new NodeReplica(world, nodes, inventory), new NodeReplica(world, nodes, inventory));
    for (int i = 0; i < 2; i++) {
      schedulers.add(new SchedulerReplica(world, tables, nodeServices, ledger::call));
    }
    for (String name : List.of("n1", "n2", "n3")) {
      agents.add(new AgentReplica(world, name, witness, nodeServices));
    }
    Stream.of(nodeServices, schedulers, agents).forEach(all::addAll);
    all.forEach(Replica::start);
    world.newLife(() -> {}).every(7000, this::goWrong);
  }

  /** Sends a command to one scheduler or the other until one says that it is done. */
  void insistAfter(long millis, Supplier<Command> commands, Consumer<Answer.Done> onDone) {
    unanswered++;
    world.after(millis, () -> insist(commands, onDone));
  }

  /** What must hold after every step, beyond what is checked where it happens. */
  void checkSafety() {
    witness.checkStorage();
    for (SchedulerReplica scheduler : schedulers) {
      Committed shown = scheduler.read();
      if (shown != null
          && tables.schema.hasSteadyClock()
          && shown.snapshot().lastJobId() < witness.highestAcknowledged) {
        throw new AssertionError("a reader does not see an acknowledged job");
      }
    }
  }

  /** Whether every client has its answer, every job has ended, and nothing is left over. */
  boolean isAtRest() {
    return unanswered == 0
        && tables.active().isEmpty()
        && !tables.hasLetters()
        && agents.stream().allMatch(AgentReplica::isEmpty);
  }

  private void insist(Supplier<Command> commands, Consumer<Answer.Done> onDone) {
    Command command = commands.get();
    world.any(schedulers).post(command);
    if (world.unlucky(10)) {
      world.after(world.random.nextInt(30_000), () -> world.any(schedulers).post(commands.get()));
    }
    world.after(
        1000,
        () -> {
          boolean heard = command.answer().state() == Future.State.SUCCESS && !world.unlucky(5);
          if (heard && command.answer().resultNow() instanceof Answer.Done done) {
            unanswered--;
            onDone.accept(done);
          } else {
            insist(commands, onDone);
          }
        });
  }

  private void goWrong() {
    if (world.faulty) {
      switch (world.random.nextInt(18)) {
        case 0 -> world.any(agents).losePower();
        case 1, 2, 3 -> world.any(all).freeze();
        case 4, 5, 6 -> world.any(all).hangLease();
        case 7, 8 -> world.any(all).isolate();
        case 9, 10, 11 -> world.any(all).setClock();
        case 12 -> world.any(List.of(tables.schema, nodes)).setClock();
        case 13 -> world.any(all).stop();
        default -> world.any(all).crash();
      }
    }
  }
}
