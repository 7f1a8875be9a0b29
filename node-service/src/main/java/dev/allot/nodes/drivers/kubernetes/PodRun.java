package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.Pods;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.platform.database.StoredMessages;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages one run. Orders and news from Kubernetes only update what it knows. Its own thread then
 * has its {@link RunStyle} work out the next API calls from that, so any call may fail and any step
 * may be repeated.
 */
final class PodRun implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(PodRun.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** What runs need of their driver. */
  interface Host {
    boolean isAttached(String node);

    /** Nothing is said of a node that is not attached. */
    void tell(String node, Consumer<DriverEvents> event);

    /** Keeps work off a node for a while, since Kubernetes has turned a pod away from it. */
    void shun(String node);

    /** Forgets the run, unless it has news. */
    boolean retire(PodRun run);
  }

  /** What all runs work with. */
  record Tools(
      Host host,
      JobNamespace space,
      PodLogs logs,
      PeerNames names,
      FullQuota quota,
      Supplier<String> authorities,
      long epoch,
      KubernetesSettings settings,
      InstantSource clock) {}

  final RunId id;
  final Tools tools;
  final StartDeadlines deadlines;
  final PodAgents agents;

  /** By rank. */
  final Map<Integer, PodFacts> pods = new ConcurrentSkipListMap<>();

  /** By node. */
  final Map<String, Run> orders = new ConcurrentHashMap<>();

  /** The annotations of its secret. */
  final Map<String, String> notes = new ConcurrentHashMap<>();

  private final Semaphore news = new Semaphore(0);
  private final Map<String, RunReport> told = new ConcurrentHashMap<>();
  private final Set<String> toForget = ConcurrentHashMap.newKeySet();

  /** The calls that have been made, by what they did and to which object. */
  private final Set<String> done = new HashSet<>();

  private volatile String head = "";
  private volatile boolean dropped;
  private @Nullable RunStyle style;
  private boolean cleared;

  PodRun(RunId id, Tools tools) {
    this.id = id;
    this.tools = tools;
    this.deadlines = new StartDeadlines(tools.settings());
    this.agents = new PodAgents(id, tools.epoch(), tools.authorities(), this::wake);
  }

  /** Takes what is noted on the run's secret. */
  void recall(Map<String, String> annotations) {
    notes.putAll(annotations);
    head = annotations.getOrDefault(JobNamespace.HEAD, "");
  }

  void put(String node, Run order) {
    head = order.getShares(0).getNode();
    orders.put(node, order);
    told.remove(node);
  }

  void drop(String node) {
    dropped = true;
    toForget.add(node);
  }

  void saw(Pod pod) {
    pods.merge(PodFacts.rank(pod), PodFacts.of(pod), PodFacts::then);
  }

  void lost(Pod pod) {
    pods.computeIfPresent(PodFacts.rank(pod), (_, before) -> before.deleted());
  }

  void wake() {
    news.release();
  }

  boolean hasNews() {
    return news.availablePermits() > 0;
  }

  /** The nodes on which something of it exists or is wanted. */
  Set<String> nodes() {
    return Stream.of(
            Stream.of(head).filter(name -> !name.isEmpty()),
            orders.keySet().stream(),
            pods.values().stream().filter(PodFacts::exists).map(PodFacts::node))
        .flatMap(names -> names)
        .collect(Collectors.toSet());
  }

  /** The order of the node that runs the script, which comes last. */
  Optional<Run> headOrder() {
    return Optional.ofNullable(orders.get(head));
  }

  Optional<Integer> rankOn(String node) {
    return pods.values().stream()
        .filter(pod -> pod.node().equals(node))
        .map(PodFacts::rank)
        .findFirst();
  }

  void note(String key, String value) {
    tools.space().note(id, key, value);
    notes.put(key, value);
  }

  /** Call it before anything is ended, or the next leader would take the effect for the cause. */
  void noteVerdict(String suffix, RunEnd why) {
    note(JobNamespace.VERDICT + suffix, Base64.getEncoder().encodeToString(why.toByteArray()));
  }

  Optional<RunEnd> notedVerdict(String suffix) {
    return Optional.ofNullable(notes.get(JobNamespace.VERDICT + suffix))
        .map(text -> StoredMessages.parse(RunEnd.parser(), Base64.getDecoder().decode(text)));
  }

  /** Has a pod's containers ended. One that has started keeps its log. */
  void stop(PodFacts pod) {
    if (!pod.over()) {
      once(
          "stop",
          pod,
          pod.started() == null
              ? name -> tools.space().delete(Pod.class, name)
              : tools.space()::expire);
    }
  }

  void once(String what, PodFacts pod, Consumer<String> call) {
    String name = JobNamespace.name(id, pod.rank());
    if (!done.contains(what + name)) {
      call.accept(name);
      done.add(what + name);
    }
  }

  @Override
  public void run() {
    try {
      while (true) {
        news.drainPermits();
        Optional<Instant> wake = stepOrRetry();
        if (cleared
            && toForget.isEmpty()
            && pods.values().stream().noneMatch(PodFacts::exists)
            && tools.host().retire(this)) {
          return;
        }
        boolean _ =
            news.tryAcquire(
                wake.map(at -> at.toEpochMilli() - tools.clock().millis() + 1)
                    .orElse(Long.MAX_VALUE),
                TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      LOG.debug("The term is over");
    } finally {
      Optional.ofNullable(style).ifPresent(RunStyle::close);
      agents.close();
      tools.quota().leave(id);
    }
  }

  private Optional<Instant> stepOrRetry() throws InterruptedException {
    try {
      return dropped ? clear(tools.clock().instant()) : step();
    } catch (RuntimeException failure) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (done.add("warn " + failure.getClass())) {
        LOG.atWarn()
            .addKeyValue("job", id.getJob())
            .log(
                "A call about the pods of job {} failed, and will be repeated: {}",
                id.getJob(),
                failure.toString());
      }
      return Optional.of(tools.clock().instant().plus(RETRY));
    }
  }

  private Optional<Instant> step() {
    // The first node's order counts, but it may be silent when another is told to stop.
    Optional<Run> order =
        orders.values().stream()
            .filter(Run::getStop)
            .findAny()
            .or(this::headOrder)
            .or(() -> orders.values().stream().findAny());
    if (order.isEmpty()) {
      return Optional.empty();
    }
    RunStyle chosen = style(order.get().getLaunch());
    Optional<Instant> wake = chosen.step(order.get(), tools.clock().instant());
    for (String node : nodes()) {
      RunReport report = chosen.report(node);
      if (!report.equals(told.put(node, report))) {
        tools.host().tell(node, events -> events.reported(node, report));
      }
    }
    return wake;
  }

  /** A secret that exists decides, since the partition may have changed since it was made. */
  private RunStyle style(Launch launch) {
    if (style == null) {
      String workload = notes.getOrDefault(JobNamespace.WORKLOAD, launch.getJob().getWorkload());
      boolean supervised =
          notes.isEmpty()
              ? launch.getContainers().getScriptOn() == Pods.PODS_FIRST_POD
              : notes.containsKey(JobNamespace.AGENT_TOKEN);
      style =
          !workload.isEmpty()
              ? new WorkloadRun(this, workload)
              : supervised ? new FirstPodRun(this) : new EveryPodRun(this);
    }
    return style;
  }

  private Optional<Instant> clear(Instant now) {
    if (!cleared) {
      if (!style(Launch.getDefaultInstance()).clear(now)) {
        return Optional.of(now.plus(RunStyle.POLL));
      }
      tools.space().delete(Secret.class, JobNamespace.name(id));
      cleared = true;
    }
    pods.values().stream()
        .filter(PodFacts::exists)
        .forEach(pod -> once("delete", pod, name -> tools.space().delete(Pod.class, name)));
    for (String node : List.copyOf(toForget)) {
      if (pods.values().stream().noneMatch(pod -> pod.exists() && pod.node().equals(node))) {
        toForget.remove(node);
        tools.host().tell(node, events -> events.forgotten(node, id));
      }
    }
    return Optional.empty();
  }
}
