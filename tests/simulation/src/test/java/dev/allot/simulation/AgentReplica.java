package dev.allot.simulation;

import dev.allot.agent.core.AgentCore;
import dev.allot.agent.core.Timers;
import dev.allot.agent.core.Uplink;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.NodeSystem;
import dev.allot.nodes.drivers.agents.AgentDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** An agent's core on its computer. */
final class AgentReplica extends Replica implements Uplink, Timers {
  private final String name;
  private final Computer computer;
  private final List<NodeReplica> nodeServices;
  private AgentCore core;
  private Wire<AttachRequest, AttachResponse> wire;
  private int streams;

  AgentReplica(World world, String name, Witness witness, List<NodeReplica> nodeServices) {
    super(world);
    this.name = name;
    this.computer = new Computer(world, witness, this::timeOfDay);
    this.nodeServices = nodeServices;
  }

  boolean isEmpty() {
    return computer.recover().isEmpty();
  }

  void losePower() {
    crash();
    computer.loseAllProcesses();
  }

  @Override
  protected void boot() {
    Hello identity =
        Hello.newBuilder().setNode(name).setCpus(Computer.CPUS).setMemoryMib(100).build();
    core =
        new AgentCore(
            identity,
            computer,
            computer,
            () -> {},
            NodeSystem::getDefaultInstance,
            this,
            this,
            world.random);
    Queue<RunReport> reports = new ArrayDeque<>();
    computer.reportTo(
        report -> {
          reports.add(report);
          life.after(0, () -> core.onReport(reports.remove()));
        });
    try {
      core.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void connect() {
    int stream = ++streams;
    wire =
        world
            .any(nodeServices)
            .dial(
                life,
                (term, link) -> term.driver(AgentDriver.class).open(name, link),
                core::onMessage,
                () -> {
                  if (stream == streams) {
                    core.onDisconnected("The stream broke.");
                  }
                });
  }

  @Override
  public void send(AttachRequest message) {
    wire.request(message);
  }

  @Override
  public void disconnect() {
    streams++;
    wire.cut();
  }

  @Override
  public void sendOutput(OpenOutput order, boolean follow) {}

  @Override
  public void sendFindings(Inspect order) {}

  @Override
  public void stopFollowing(RunId id) {}

  @Override
  public Instant now() {
    return timeOfDay();
  }

  @Override
  public void after(Duration delay, Runnable task) {
    life.after(delay.toMillis(), task);
  }
}
