package dev.allot.nodes.drivers.kubernetes;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.platform.database.StoredMessages;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages the pods of one run. Orders and news from Kubernetes only update what it knows. Its own
 * thread then works out the next API calls from that, so any call may fail and any step may be
 * repeated.
 */
final class PodRun implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(PodRun.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  /** What runs need of their driver. */
  interface Host {
    boolean isAttached(String node);

    /** Nothing is said of a node that is not attached. */
    void tell(String node, Consumer<DriverEvents> event);

    /** Keeps work off a node for a while, since its kubelet has turned a pod away. */
    void shun(String node);

    /** Forgets the run, unless it has news. */
    boolean retire(PodRun run);
  }

  /** What all runs work with. */
  record Tools(
      Host host,
      JobNamespace space,
      PodLogs logs,
      KubernetesSettings settings,
      InstantSource clock) {}

  final RunId id;
  private final Tools tools;
  private final PodOutcomes podOutcomes;
  private final Semaphore news = new Semaphore(0);
  private final Map<Integer, PodFacts> pods = new ConcurrentSkipListMap<>();
  private final Map<String, Run> orders = new ConcurrentHashMap<>();
  private final Map<String, RunReport> told = new ConcurrentHashMap<>();
  private final Set<String> toForget = ConcurrentHashMap.newKeySet();

  /** The calls that have been made, by what they did and to which pod. */
  private final Set<String> done = new HashSet<>();

  private volatile String head = "";
  private volatile boolean made;
  private volatile boolean dropped;
  private volatile @Nullable RunEnd verdict;
  private @Nullable RunEnd end;

  PodRun(RunId id, Tools tools) {
    this.id = id;
    this.tools = tools;
    this.podOutcomes = new PodOutcomes(tools.settings(), tools.clock().instant());
  }

  /** Takes what an earlier leader noted on the run's record. */
  void recall(Map<String, String> notes) {
    head = notes.getOrDefault(JobNamespace.HEAD, "");
    made = notes.containsKey(JobNamespace.MADE);
    if (notes.containsKey(JobNamespace.VERDICT)) {
      verdict =
          StoredMessages.parse(
              RunEnd.parser(), Base64.getDecoder().decode(notes.get(JobNamespace.VERDICT)));
    }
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

  @Override
  public void run() {
    try {
      while (true) {
        news.drainPermits();
        Optional<Instant> wake = stepOrRetry();
        if (dropped
            && done.contains("forget")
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
    }
  }

  private Optional<Instant> stepOrRetry() throws InterruptedException {
    try {
      if (dropped) {
        clear();
        return Optional.empty();
      }
      return step();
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
    Run order = orders.values().stream().filter(Run::getStop).findAny().orElse(orders.get(head));
    Optional<Instant> wake = Optional.empty();
    if (order != null) {
      if (verdict == null) {
        launch(order);
      }
      if (verdict == null) {
        podOutcomes.of(order, pods.values(), tools.clock().instant()).ifPresent(this::decide);
      }
      if (verdict == null) {
        release(order);
        wake = podOutcomes.deadline(order, pods.values());
      } else {
        finish(verdict, order);
      }
    }
    nodes().forEach(this::report);
    return wake;
  }

  /** A pod that was made once is never made again, so no attempt starts twice. */
  private void launch(Run order) {
    if (!made && order.hasLaunch() && !order.getStop()) {
      new PodLauncher(tools.space(), tools.settings())
          .launch(order, pod -> pods.putIfAbsent(PodFacts.rank(pod), PodFacts.of(pod)))
          .ifPresent(this::decide);
      made = true;
    }
    if (!order.getStop()) {
      IntStream.range(0, order.getSharesCount())
          .forEach(
              rank ->
                  pods.computeIfAbsent(
                      rank, _ -> PodFacts.missing(rank, order.getShares(rank).getNode())));
    }
  }

  /** Scripts wait until every pod's container runs, so that all of them start or none does. */
  private void release(Run order) {
    if (order.getSharesCount() > 1
        && pods.values().stream().allMatch(pod -> pod.started() != null)) {
      Instant go =
          PodOutcomes.start(pods.values(), order.getSharesCount())
              .orElseGet(() -> tools.clock().instant().truncatedTo(ChronoUnit.SECONDS));
      pods.values().stream()
          .filter(pod -> pod.go() == null)
          .forEach(pod -> once("go", pod, name -> tools.space().letGo(name, go)));
    }
  }

  /** Noted before any pod is ended, or the next leader would take the effect for the cause. */
  private void decide(RunEnd why) {
    if (pods.values().stream().anyMatch(pod -> !pod.over())) {
      tools
          .space()
          .note(id, JobNamespace.VERDICT, Base64.getEncoder().encodeToString(why.toByteArray()));
    }
    pods.values().stream()
        .filter(pod -> pod.end() != null && pod.end().getByNode())
        .forEach(pod -> tools.host().shun(pod.node()));
    verdict = why;
  }

  private void finish(RunEnd why, Run order) {
    for (PodFacts pod : pods.values()) {
      if (!pod.over()) {
        once(
            "stop",
            pod,
            pod.started() == null
                ? name -> tools.space().delete(Pod.class, name)
                : tools.space()::expire);
      }
    }
    if (end == null
        && pods.values().stream()
            .allMatch(pod -> pod.over() || !tools.host().isAttached(pod.node()))) {
      if (PodOutcomes.start(pods.values(), order.getSharesCount()).isPresent()) {
        tools
            .logs()
            .keep(
                id,
                order.getSharesCount(),
                pods.values().stream()
                    .filter(pod -> pod.exists() && tools.host().isAttached(pod.node()))
                    .toList());
      }
      end = why.toBuilder().setTime(endTime()).build();
    }
  }

  private Timestamp endTime() {
    Timestamp now = Timestamps.fromMillis(tools.clock().millis());
    return pods.values().stream()
        .map(pod -> pod.end() != null && pod.end().hasTime() ? pod.end().getTime() : now)
        .max(Timestamps.comparator())
        .orElse(now);
  }

  /**
   * The first node speaks for the run. Another holds it from its order until it is told to stop.
   */
  private void report(String node) {
    RunReport.Builder draft = RunReport.newBuilder().setId(id);
    Run order = orders.get(node);
    if (order != null && order.getHolds()) {
      draft.setStart(RunStart.getDefaultInstance());
      if (order.getStop()
          && verdict != null
          && pods.values().stream().allMatch(pod -> pod.over() || !pod.node().equals(node))) {
        draft.getEndBuilder().setCause(EndCause.END_CAUSE_STOPPED);
      }
    } else if (order != null) {
      PodOutcomes.start(pods.values(), order.getSharesCount())
          .ifPresent(
              at ->
                  draft
                      .getStartBuilder()
                      .setTime(Timestamps.fromMillis(at.toEpochMilli()))
                      .setWorkDir(order.getLaunch().getJob().getWorkDir())
                      .setStdoutPath(PodLogs.PATH + JobNamespace.name(id))
                      .setStderrPath(PodLogs.PATH + JobNamespace.name(id)));
      Optional.ofNullable(end).ifPresent(draft::setEnd);
    }
    RunReport report = draft.build();
    if (!report.equals(told.put(node, report))) {
      tools.host().tell(node, events -> events.reported(node, report));
    }
  }

  private void clear() {
    if (!done.contains("forget")) {
      tools.space().delete(Secret.class, JobNamespace.name(id));
      done.add("forget");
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
  }

  private void once(String what, PodFacts pod, Consumer<String> call) {
    String name = JobNamespace.name(id, pod.rank());
    if (!done.contains(what + name)) {
      call.accept(name);
      done.add(what + name);
    }
  }
}
