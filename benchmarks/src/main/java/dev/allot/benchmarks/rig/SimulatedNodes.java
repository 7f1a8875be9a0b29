package dev.allot.benchmarks.rig;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.Hello;
import dev.allot.platform.auth.BearerToken;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Many agents in one process. Each is the real agent's core with a stream of its own, and a machine
 * on which a job ends as soon as it has started, unless the node is told to keep its jobs.
 */
public final class SimulatedNodes {
  private static final int CONNECTIONS = 16;

  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<ManagedChannel> channels;
  private final List<SimulatedNode> nodes = new ArrayList<>();
  private final AtomicLong launches = new AtomicLong();
  private final int cpus;

  SimulatedNodes(String address, int cpus) {
    this.cpus = cpus;
    channels =
        Stream.generate(
                () ->
                    Grpc.newChannelBuilder(address, InsecureChannelCredentials.create())
                        .directExecutor()
                        .disableRetry()
                        .build())
            .limit(CONNECTIONS)
            .toList();
  }

  void add(String name, String token) {
    thread.execute(
        () -> {
          AgentServiceGrpc.AgentServiceStub stub =
              AgentServiceGrpc.newStub(channels.get(nodes.size() % CONNECTIONS))
                  .withCallCredentials(new BearerToken(() -> token));
          nodes.add(
              new SimulatedNode(
                  Hello.newBuilder().setNode(name).setCpus(cpus).setMemoryMib(256_000).build(),
                  stub,
                  thread,
                  launches));
          nodes.getLast().start();
        });
  }

  /** From now on, jobs end on only so many nodes, and run for ever on the others. */
  public void endJobsOn(int count) throws InterruptedException, ExecutionException {
    thread
        .submit(
            () -> {
              for (int i = 0; i < nodes.size(); i++) {
                nodes.get(i).keepJobs(i >= count);
              }
            })
        .get();
  }

  /** A job counts once for each of its nodes. */
  public long launches() {
    return launches.get();
  }
}
