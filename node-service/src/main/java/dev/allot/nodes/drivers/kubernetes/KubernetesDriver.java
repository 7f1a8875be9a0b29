package dev.allot.nodes.drivers.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Topology;
import dev.allot.kubernetes.Workload;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.OrderEpoch;
import dev.allot.nodes.spi.RunAgents;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.slurm.values.HostList;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One term's driver: it attaches the selected nodes, and gives each run to a {@link PodRun}. */
final class KubernetesDriver implements Driver, DriverSource.Running, RunAgents, PodRun.Host {
  private static final Logger LOG = LoggerFactory.getLogger(KubernetesDriver.class);
  private static final Duration RETRY = Duration.ofSeconds(3);
  private static final Duration SHUNNED = Duration.ofMinutes(1);

  /** A step of starting up, which is repeated until the API server allows it. */
  interface Opening {
    void run() throws InterruptedException;
  }

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<RunId, PodRun> runs = new HashMap<>();
  private final Set<String> attached = ConcurrentHashMap.newKeySet();
  private final SortedMap<String, List<String>> places = new TreeMap<>(HostList.ORDER);
  private final Set<String> shunned = ConcurrentHashMap.newKeySet();
  private final Set<String> admitted = new HashSet<>();
  private final PodRun.Tools tools;
  private final DriverSource.CoreAccess core;
  private final Informers informers;
  private final NodeWatch nodes;
  private volatile String problem = "The driver is starting.";

  KubernetesDriver(
      KubernetesClient client,
      KubernetesSettings settings,
      JobNamespace space,
      PodLogs logs,
      Supplier<String> authorities,
      long epoch,
      DriverSource.CoreAccess core,
      InstantSource clock) {
    this.tools =
        new PodRun.Tools(
            this,
            space,
            logs,
            new PeerNames(),
            new FullQuota(),
            authorities,
            epoch,
            settings,
            clock);
    this.core = core;
    this.informers = new Informers(client);
    this.nodes = new NodeWatch(settings, this::isOfAWorkload);
    threads.execute(() -> serve(client));
  }

  /** Why the driver's picture may be out of date. */
  Optional<String> problem() {
    return Optional.of(
            problem.isEmpty() && !informers.areWatching()
                ? "The API server does not answer."
                : problem)
        .filter(text -> !text.isEmpty());
  }

  /** Pods go on, and the next term adopts them. */
  @Override
  public void stop() {
    threads.shutdownNow();
    informers.stop();
  }

  @Override
  public void put(String node, Run run, OrderEpoch epoch) {
    change(run.getId(), one -> one.put(node, run));
  }

  @Override
  public void drop(String node, RunId id, OrderEpoch epoch) {
    change(id, one -> one.drop(node));
  }

  @Override
  public void signal(String node, RunSignal signal, OrderEpoch epoch) {
    send(signal.getId(), node, AttachResponse.newBuilder().setSignal(signal));
  }

  @Override
  public void inspect(Inspect order) {
    order
        .getInspection()
        .getRunsList()
        .forEach(
            id ->
                send(
                    id,
                    order.getInspection().getNode(),
                    AttachResponse.newBuilder().setInspect(order)));
  }

  /** The agent of the pod that a token is for. Its credential's id is JOB.ATTEMPT.RANK. */
  Optional<Caller> identify(String token) {
    return SupervisedPods.Claim.of(token)
        .flatMap(
            claim ->
                find(claim.run())
                    .filter(run -> claim.hash().equals(run.notes.get(JobNamespace.AGENT_TOKEN)))
                    .map(run -> run.pods.get(claim.rank()))
                    .map(
                        pod ->
                            new Caller(
                                pod.node(),
                                Role.ROLE_AGENT,
                                tools.clock().instant(),
                                new Credential(
                                    CredentialKind.CREDENTIAL_KIND_JOB,
                                    claim.run().getJob()
                                        + "."
                                        + claim.run().getAttempt()
                                        + "."
                                        + claim.rank(),
                                    0))));
  }

  @Override
  public StreamReceiver<AttachRequest> open(Caller agent, StreamSender<AttachResponse> link) {
    List<String> parts = Splitter.on('.').splitToList(agent.credential().id());
    return find(runOf(parts))
        .orElseThrow(() -> ApiErrors.notFound("The run is over."))
        .agents
        .open(Integer.parseInt(parts.get(2)), link);
  }

  Optional<PodRun> find(RunId id) {
    synchronized (runs) {
      return Optional.ofNullable(runs.get(id));
    }
  }

  /** Anyone can give a pod the label, so it must name a run of that namespace. */
  private boolean isOfAWorkload(Pod pod) {
    String label = pod.getMetadata().getLabels().getOrDefault(Workload.RUN, "");
    return label.matches("\\d{1,18}\\.\\d{1,9}")
        && find(runOf(Splitter.on('.').splitToList(label)))
            .filter(
                run ->
                    run.notes
                        .getOrDefault(JobNamespace.WORKLOAD, "")
                        .contains("/" + pod.getMetadata().getNamespace() + "/"))
            .isPresent();
  }

  private static RunId runOf(List<String> numbers) {
    return RunId.newBuilder()
        .setJob(Long.parseLong(numbers.get(0)))
        .setAttempt(Integer.parseInt(numbers.get(1)))
        .build();
  }

  private void send(RunId id, String node, AttachResponse.Builder message) {
    find(id).ifPresent(run -> run.rankOn(node).ifPresent(rank -> run.agents.send(rank, message)));
  }

  @Override
  public boolean isAttached(String node) {
    return attached.contains(node);
  }

  @Override
  public void tell(String node, Consumer<DriverEvents> event) {
    core.run(
        events -> {
          if (attached.contains(node)) {
            event.accept(events);
          }
        });
  }

  @Override
  public void shun(String node) {
    if (shunned.add(node)) {
      nodes.touch(node);
      CompletableFuture.delayedExecutor(
              SHUNNED.toSeconds(), TimeUnit.SECONDS, Thread::startVirtualThread)
          .execute(
              () -> {
                shunned.remove(node);
                nodes.touch(node);
              });
    }
  }

  @Override
  public boolean retire(PodRun run) {
    synchronized (runs) {
      if (run.hasNews()) {
        return false;
      }
      runs.remove(run.id);
    }
    run.nodes().forEach(nodes::touch);
    return true;
  }

  private void change(RunId id, Consumer<PodRun> change) {
    synchronized (runs) {
      PodRun known = runs.get(id);
      PodRun run = known == null ? new PodRun(id, tools) : known;
      change.accept(run);
      run.wake();
      if (known == null) {
        runs.put(id, run);
        try {
          threads.execute(run);
        } catch (RejectedExecutionException _) {
          LOG.debug("The term is over");
        }
      }
    }
  }

  private void serve(KubernetesClient client) {
    try {
      open(
          () ->
              tools
                  .space()
                  .forEachRecord(
                      record ->
                          JobNamespace.runOf(record)
                              .ifPresent(
                                  id ->
                                      change(
                                          id,
                                          run ->
                                              run.recall(record.getMetadata().getAnnotations())))));
      open(
          () ->
              informers.open(
                  tools.space().allPods(),
                  Pod.class,
                  pod -> JobNamespace.runOf(pod).ifPresent(id -> change(id, run -> run.saw(pod))),
                  pod ->
                      JobNamespace.runOf(pod).ifPresent(id -> change(id, run -> run.lost(pod)))));
      open(tools.names().opening(client, informers, requireNonNull(tools.settings().namespace())));
      for (Opening opening : nodes.openings(client, informers)) {
        open(opening);
      }
      problem = "";
      core.run(events -> admitted.addAll(events.admittedBy(KubernetesSource.BACKEND)));
      admitted.forEach(nodes::touch);
      runsByNode().keySet().forEach(nodes::touch);
      while (true) {
        apply(nodes.awaitChanges());
      }
    } catch (InterruptedException | FailsafeException _) {
      LOG.debug("The term is over");
    }
  }

  private void open(Opening opening) {
    Failsafe.with(
            RetryPolicy.builder()
                .handle(KubernetesClientException.class)
                .withMaxRetries(-1)
                .withDelay(RETRY)
                .onFailedAttempt(
                    attempt -> {
                      String cause =
                          "The API server cannot be watched: "
                              + attempt.getLastException().getMessage();
                      if (!cause.equals(problem) && !threads.isShutdown()) {
                        LOG.warn(cause);
                      }
                      problem = cause;
                    })
                .build())
        .run(opening::run);
  }

  private void apply(List<NodeWatch.Change> changes) {
    Map<String, List<PodRun>> present = runsByNode();
    boolean moved = false;
    for (NodeWatch.Change change : changes) {
      boolean stays = change.selected() && change.facts() != null;
      List<String> place = stays ? requireNonNull(change.facts()).place() : null;
      moved |=
          !Objects.equals(
              place,
              place == null ? places.remove(change.name()) : places.put(change.name(), place));
    }
    // First, so that no job is placed on new nodes as if the network were flat.
    if (moved) {
      Topology topology = LabelTopology.of(places, tools.settings().topologyLabels().size());
      core.run(events -> events.connected(topology));
    }
    for (NodeWatch.Change change : changes) {
      List<PodRun> there = present.getOrDefault(change.name(), List.of());
      try {
        core.run(events -> apply(change, there, events));
      } catch (StatusRuntimeException refusal) {
        LOG.warn(
            "The Kubernetes node {} is not used: {}",
            change.name(),
            refusal.getStatus().getDescription());
      }
      for (PodRun run : there) {
        // No order can come for a run whose nodes are all gone.
        if (change.facts() == null && run.nodes().stream().noneMatch(admitted::contains)) {
          change(run.id, one -> one.drop(change.name()));
        }
        run.wake();
      }
    }
  }

  private void apply(NodeWatch.Change change, List<PodRun> there, DriverEvents events) {
    String name = change.name();
    NodeFacts facts = change.facts();
    if (facts == null || (!change.selected() && there.isEmpty())) {
      attached.remove(name);
      if (admitted.remove(name)) {
        events.gone(name);
      }
      return;
    }
    if (facts.ready()) {
      events.admit(facts.machine(Names.name("name", name)));
      admitted.add(name);
      events.shared(
          name,
          facts.outside(
              change.others(), change.selected(), shunned.contains(name), change.templates()));
      if (attached.add(name)) {
        events.attached(
            name,
            this,
            there.stream().map(run -> RunReport.newBuilder().setId(run.id).build()).toList(),
            "");
      }
    } else if (attached.remove(name)) {
      events.heard(name);
      events.silent(name);
    }
  }

  private Map<String, List<PodRun>> runsByNode() {
    List<PodRun> all;
    synchronized (runs) {
      all = List.copyOf(runs.values());
    }
    Map<String, List<PodRun>> byNode = new HashMap<>();
    all.forEach(
        run ->
            run.nodes()
                .forEach(node -> byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(run)));
    return byNode;
  }
}
