package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.Launch;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.platform.lease.TermListener;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.CommitLoop;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.OrderSink;
import dev.allot.scheduler.commit.StandbyCopy;
import dev.allot.scheduler.links.accounting.OutboxRelay;
import dev.allot.scheduler.links.nodes.EventDecoder;
import dev.allot.scheduler.links.nodes.OrderEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A scheduler: its lease, its commit loop, its stream to a node service and its outbox relay. */
final class SchedulerReplica extends Replica implements TermListener {
  private static final EngineSettings SETTINGS =
      new EngineSettings(3000, 1000, Comparator.naturalOrder());

  private final SchedulerTables tables;
  private final List<NodeReplica> nodeServices;
  private final Consumer<List<Charge>> accounting;
  private StandbyCopy standbyCopy;
  private Writer writer;

  SchedulerReplica(
      World world,
      SchedulerTables tables,
      List<NodeReplica> nodeServices,
      Consumer<List<Charge>> accounting) {
    super(world);
    this.tables = tables;
    this.nodeServices = nodeServices;
    this.accounting = accounting;
  }

  @Override
  protected void boot() {
    writer = null;
    standbyCopy = new StandbyCopy();
    seekLead(tables.schema, this);
    OutboxRelay relay = new OutboxRelay(tables, accounting);
    life.every(
        2000,
        () -> {
          try {
            if (!lease.isHeld()) {
              standbyCopy.catchUp(tables);
            }
            relay.deliver();
          } catch (Schema.Outage _) {
            // The next turn reads the same commits, and sends the same charges.
          }
        });
  }

  /** What a reader would be shown, or null if it would be told of an outage. */
  Committed read() {
    return life.alive && writer != null && lease.isCertain(world.now) ? writer.committed : null;
  }

  /** The command may never be answered. */
  void post(Command command) {
    if (writer != null && life.alive && !life.isIsolated()) {
      writer.waiting.add(command);
    }
  }

  @Override
  public void termBegan(long epoch) {
    writer = new Writer(epoch);
    life.after(0, writer::step);
  }

  @Override
  public void termEnded() {
    if (writer.wire != null) {
      writer.wire.cut();
    }
    writer = null;
  }

  private final class Writer {
    private final long epoch;
    private final List<Command> waiting = new ArrayList<>();
    private OrderEncoder encoder;
    private CommitLoop loop;
    private Committed committed;
    private final WriteBehind hasty = new WriteBehind(tables);
    private Wire<ControlRequest, ControlResponse> wire;

    Writer(long epoch) {
      this.epoch = epoch;
      this.encoder = new OrderEncoder(epoch, tables, _ -> Launch.getDefaultInstance());
    }

    void step() {
      if (!equals(writer)) {
        return;
      }
      try {
        long now = timeOfDay().toEpochMilli();
        if (loop == null) {
          recover(now);
          connect();
        }
        hasty.flushed();
        if (!waiting.isEmpty() || loop.isDue(now)) {
          List<Command> batch = List.copyOf(waiting);
          waiting.clear();
          loop.run(batch, now);
        }
        life.after(world.random.nextInt(200), this::step);
      } catch (Schema.Outage _) {
        lease.resign(epoch);
      }
    }

    private void recover(long now) {
      loop =
          new CommitLoop(
              SETTINGS,
              world.bug == Bug.ANSWER_BEFORE_COMMIT ? hasty : tables,
              standbyCopy,
              epoch,
              latest -> committed = latest,
              now);
      if (world.bug == Bug.NONE) {
        List<Job> known = new ArrayList<>();
        committed.snapshot().jobs().visit(0, Long.MAX_VALUE, false, known::add);
        assertThat(known).as("a warm start knows what a cold one would").isEqualTo(tables.active());
      }
    }

    private void connect() {
      EventDecoder decoder = new EventDecoder(event -> waiting.add(new Command.Apply(event)));
      wire =
          world.any(nodeServices).dial(life, NodeTerm::openScheduler, decoder::accept, this::lost);
      waiting.add(new Command.Attach(new Orders(wire, encoder)));
      encoder = encoder.next();
    }

    private void lost() {
      if (equals(writer)) {
        waiting.add(new Command.Apply(new Event.InventoryLost()));
        connect();
      }
    }
  }

  private record Orders(Wire<ControlRequest, ControlResponse> wire, OrderEncoder encoder)
      implements OrderSink {
    @Override
    public void sync(List<Job> jobsOnNodes) {
      jobsOnNodes.forEach(job -> wire.request(encoder.encode(new Decisions.Put(job))));
      wire.request(encoder.synced());
    }

    @Override
    public void send(List<Decisions.Order> orders) {
      orders.forEach(order -> wire.request(encoder.encode(order)));
    }
  }
}
