package dev.allot.standalone;

import dev.allot.agent.Agent;
import dev.allot.agent.AgentSettings;
import dev.allot.agent.HostMachine;
import dev.allot.agent.cache.MemorySettings;
import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.CpuLayout;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.errors.SettingException;
import dev.allot.scheduler.leader.Leader;
import dev.allot.slurm.site.SiteNode;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the local cluster's nodes, each as an agent in this JVM. */
final class LocalNodes implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int PAGE_SIZE = 10_000;
  private static final long RESERVED_MIB = HostMachine.reservedMib(HostMachine.memoryMib());
  private static final long SPARE_MIB = HostMachine.memoryMib() - RESERVED_MIB;

  private final Path spools;
  private final Set<String> names = new LinkedHashSet<>();
  private final List<Agent> agents = new ArrayList<>();

  LocalNodes(Path spools) {
    this.spools = spools;
  }

  /** The nodes n1, n2 and so on, each with all the memory that this machine can spare. */
  static List<SiteNode> numbered(int count, int cpus) {

    return IntStream.rangeClosed(1, count)
        .mapToObj(
            number ->
                new SiteNode(
                    "n" + number, cpus, 0, 0, 0, SPARE_MIB, List.of(), List.of(), 0, Map.of()))
        .toList();
  }

  void start(List<SiteNode> nodes, Addresses addresses, Function<String, String> tokenFor) {
    List<Cpu> allowed = Cpu.allowed();
    List<Cpu> offered =
        nodes.stream().mapToLong(SiteNode::cpus).sum() <= allowed.size() ? allowed : List.of();
    for (SiteNode node : nodes) {
      List<Gpu> gpus =
          IntStream.range(0, node.gpuTypes().size())
              .mapToObj(index -> Gpu.declared(index, node.gpuTypes().get(index)))
              .toList();
      long reservedMib = node.memoryMib() == SPARE_MIB ? RESERVED_MIB : 0;
      Hardware hardware =
          Hardware.of(node.cpus(), offered, gpus, null)
              .with(new MemorySettings(0, null, reservedMib));
      offered = hardware.leftOf(offered);
      String name = node.name();
      names.add(name);
      agents.add(
          Agent.start(
              new AgentSettings(
                  name,
                  Addresses.local(addresses.nodes()),
                  tokenFor.apply(name),
                  spools.resolve(name),
                  node.cpus(),
                  // As in Slurm, a node that declares no memory has 1 MiB.
                  Math.max(1, node.memoryMib()),
                  node.sockets() == 0
                      ? hardware
                      : hardware.arranged(
                          new CpuLayout(
                              node.sockets(), node.coresPerSocket(), node.threadsPerCore())),
                  System.getProperty("user.name").equals("root"),
                  AgentSettings.DEFAULT_KILL_GRACE)));
    }
  }

  /**
   * Waits until every agent has attached and the scheduler knows them, and forgets the nodes of an
   * earlier start with more of them.
   *
   * @return a sentence for each such node that had to stay, and for each damaged file of a spool
   */
  List<String> await(Addresses addresses, String token, Leader leader) throws InterruptedException {
    ManagedChannel channel =
        Grpc.newChannelBuilder(
                Addresses.local(addresses.grpc()), InsecureChannelCredentials.create())
            .build();
    try {
      NodeServiceGrpc.NodeServiceBlockingStub service =
          NodeServiceGrpc.newBlockingStub(channel)
              .withCallCredentials(new BearerToken(() -> token))
              .withDeadlineAfter(LONGEST_WAIT);
      Instant deadline = Instant.now().plus(LONGEST_WAIT);
      while (Instant.now().isBefore(deadline)) {
        List<Node> nodes = list(service);
        boolean attached = nodes.stream().filter(this::isAttached).count() == names.size();
        if (attached
            && leader
                .committedIfLeading()
                .filter(c -> c.snapshot().nodes().size() >= nodes.size())
                .isPresent()) {
          return Stream.concat(
                  agents.stream().flatMap(agent -> agent.damage().stream()),
                  retire(nodes, service).stream())
              .toList();
        }
        Thread.sleep(POLL);
      }
      throw new SettingException(
          "The nodes did not join the cluster within two minutes.",
          "See the log. If the database is your own, check that no other cluster uses it.");
    } finally {
      channel.shutdownNow();
    }
  }

  @Override
  public void close() {
    agents.forEach(Agent::close);
  }

  private boolean isAttached(Node node) {
    return names.contains(node.getName()) && node.hasLastSeenTime();
  }

  /** Returns no nodes while a service is still becoming the leader. */
  private static List<Node> list(NodeServiceGrpc.NodeServiceBlockingStub service) {
    try {
      return service
          .listNodes(ListNodesRequest.newBuilder().setPageSize(PAGE_SIZE).build())
          .getNodesList();
    } catch (StatusRuntimeException _) {
      return List.of();
    }
  }

  private List<String> retire(List<Node> nodes, NodeServiceGrpc.NodeServiceBlockingStub service) {
    List<String> warnings = new ArrayList<>();
    for (Node node : nodes) {
      if (!names.contains(node.getName()) && Files.exists(spools.resolve(node.getName()))) {
        try {
          service.deleteNode(DeleteNodeRequest.newBuilder().setName(node.getName()).build());
        } catch (StatusRuntimeException refusal) {
          warnings.add(
              "Node %s of an earlier start has no agent now; start with it again to give it one. %s"
                  .formatted(node.getName(), refusal.getStatus().getDescription()));
        }
      }
    }
    return warnings;
  }
}
