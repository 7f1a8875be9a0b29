package dev.allot.agent;

import static java.lang.System.Logger.Level.ERROR;

import dev.allot.agent.activity.ActivitySampler;
import dev.allot.agent.cache.CacheAllocator;
import dev.allot.agent.cache.Resctrl;
import dev.allot.agent.cache.ResctrlFiles;
import dev.allot.agent.core.AgentCore;
import dev.allot.agent.core.Timers;
import dev.allot.agent.limits.DeviceAssigner;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.link.Enrolment;
import dev.allot.agent.link.GrpcUplink;
import dev.allot.agent.spool.FileSpool;
import dev.allot.agent.supervisor.SitePrograms;
import dev.allot.agent.supervisor.StepSetups;
import dev.allot.agent.supervisor.SupervisorProgram;
import dev.allot.agent.supervisor.Supervisors;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.StopReason;
import dev.allot.api.v1.MemorySystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Wires an agent together and runs it. The thread that brings an event runs {@link AgentCore}
 * itself, under one lock, so an idle agent needs no thread.
 */
public final class Agent implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Agent.class.getName());

  private final Object lock = new Object();
  private final FileSpool spool;
  private final ExecutorService threads;
  private final GrpcUplink uplink;
  private final AgentCore core;
  private final SitePrograms sitePrograms;
  private final Supervisors supervisors;
  private boolean closed;

  /**
   * Takes up the jobs in the spool, and attaches to the node service as soon as it can.
   *
   * @throws UncheckedIOException with a sentence, if the spool cannot be used or the node cannot
   *     join
   */
  public static Agent start(AgentSettings settings) {
    return start(settings, Surroundings.OWN_NODE);
  }

  static Agent start(AgentSettings settings, Surroundings surroundings) {
    try {
      ResctrlFiles files = settings.hardware().memory().resctrl();
      Resctrl resctrl = files == null ? null : new Resctrl(files);
      CacheAllocator cache = new CacheAllocator(resctrl);
      MemorySystem memory = settings.hardware().memory().offered(settings.spool(), resctrl);
      FileSpool spool =
          FileSpool.open(
              settings.spool(),
              settings.node(),
              new DeviceAssigner(settings.hardware()),
              cache,
              settings.care());
      try {
        Path authority = settings.authority();
        Enrolment enrolment =
            authority == null
                ? null
                : Enrolment.open(
                    settings.node(),
                    settings.nodeService(),
                    authority,
                    settings.token(),
                    spool.folder());
        Agent agent = new Agent(settings, spool, cache, memory, enrolment, surroundings);
        synchronized (agent.lock) {
          agent.core.start();
          agent.sitePrograms.startChecking();
        }
        return agent;
      } catch (IOException | RuntimeException e) {
        spool.close();
        throw e;
      }
    } catch (IOException e) {
      // The JDK's subclasses give only a path as their message.
      String sentence =
          e.getClass() == IOException.class
              ? e.getMessage()
              : "Cannot use the spool %s (%s). Choose a folder that this user can write."
                  .formatted(settings.spool(), e);
      throw new UncheckedIOException(sentence, e);
    }
  }

  private Agent(
      AgentSettings settings,
      FileSpool spool,
      CacheAllocator cache,
      MemorySystem memory,
      @Nullable Enrolment enrolment,
      Surroundings surroundings)
      throws IOException {
    this.spool = spool;
    SupervisorProgram program =
        SupervisorProgram.install(spool, settings.allowRoot(), settings.killGrace());
    // Platform threads, because they sleep in reads of FIFOs and pipes.
    threads =
        Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("agent-" + settings.node() + "-", 1).factory());
    spool.offer(StepSetups.find(settings.stepAddress(), program));
    ActivitySampler sampler =
        new ActivitySampler(spool.records(), settings.hardware().offeredGpus());
    threads.execute(sampler::sampleForEver);
    cache.sweepWith(program::instructionsPerCycle, threads);
    uplink =
        new GrpcUplink(
            settings.nodeService(),
            enrolment == null ? surroundings::trust : enrolment::credentials,
            enrolment == null ? settings.token() : "",
            program,
            sampler::inspect,
            surroundings::adapt,
            threads,
            this::deliver);
    if (enrolment != null) {
      threads.execute(enrolment::keepFresh);
    }
    sitePrograms =
        new SitePrograms(settings.care(), settings.node(), program, threads, this::deliver);
    String version =
        Objects.requireNonNullElse(
            Agent.class.getPackage().getImplementationVersion(), "(not packaged)");
    Hello identity =
        Hello.newBuilder()
            .setNode(settings.node())
            .setVersion(version)
            .setTakesImagesAndComponents(true)
            .setSystem(HostMachine.system(version, settings.killGrace()))
            .setCpus(settings.cpus())
            .setSockets(settings.hardware().layout().sockets())
            .setCoresPerSocket(settings.hardware().layout().coresPerSocket())
            .setThreadsPerCore(settings.hardware().layout().threadsPerCore())
            .setMemoryMib(settings.memoryMib())
            .addAllGpuTypes(settings.hardware().offeredGpus().stream().map(Gpu::type).toList())
            .setEnforcement(settings.hardware().enforcement())
            .setMemorySystem(memory)
            .setEarlierSpoolLost(settings.earlierSpoolLost())
            .setBoot(settings.care().boot())
            .setHealthProblem(sitePrograms.firstProblem())
            .build();
    supervisors =
        new Supervisors(spool, program, sampler, surroundings::witness, threads, this::deliver);
    core =
        new AgentCore(
            identity,
            spool,
            supervisors,
            sitePrograms::reboot,
            HostMachine::load,
            uplink,
            new RealTimers(),
            new Random());
  }

  /** Ends a run although the node service has not asked for it. */
  void stop(RunId run) {
    supervisors.stop(run, StopReason.STOP_REASON_NODE_FAILURE);
  }

  /** Describes each damaged file that the agent has found in its spool. */
  public List<String> damage() {
    return spool.damage();
  }

  /** Detaches and releases the spool. Jobs go on, and the spool's next agent takes them up. */
  @Override
  public void close() {
    synchronized (lock) {
      closed = true;
      uplink.disconnect();
    }
    threads.shutdownNow();
    supervisors.close();
    try {
      spool.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void deliver(Consumer<AgentCore> event) {
    synchronized (lock) {
      if (closed) {
        return;
      }
      try {
        event.accept(core);
      } catch (RuntimeException e) {
        LOG.log(ERROR, "The agent failed to handle an event", e);
        core.onDisconnected("It reconnects so that the node service repeats its orders.");
      }
    }
  }

  private final class RealTimers implements Timers {
    @Override
    public Instant now() {
      return Instant.ofEpochMilli(System.currentTimeMillis());
    }

    @Override
    public void after(Duration delay, Runnable task) {
      CompletableFuture.delayedExecutor(
              delay.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
          .execute(() -> deliver(_ -> task.run()));
    }
  }
}
