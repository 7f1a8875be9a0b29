package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.Node;
import dev.allot.engine.cluster.Partition;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An engine with a clock, and a record of all that it has decided. */
public final class Scenario {
  public static final long CHARGE_INTERVAL = 60_000;
  public static final Actor ADA = new Actor("ada", false);
  public static final Actor BOB = new Actor("bob", false);
  public static final Actor ADMIN = new Actor("operator", true);

  private static final Engine.Settings SETTINGS =
      new Engine.Settings(CHARGE_INTERVAL, 1000, Comparator.naturalOrder());

  public final List<Decisions> history = new ArrayList<>();
  private final SortedMap<Long, Job> stored = new TreeMap<>();
  private final List<Node> nodes;
  private List<Partition> partitions = List.of(new Partition("batch", "ALL", null, true, 0, 0, 0));
  private Engine engine;
  private long now = 1_000_000;

  public Scenario(List<Node> nodes) {
    this.nodes = nodes;
    restart();
  }

  public static Scenario withNodes(int count, int cpus) {
    return new Scenario(
        IntStream.rangeClosed(1, count).mapToObj(i -> node("n" + i, cpus)).toList());
  }

  /** A node with 1,000 MiB for each CPU. */
  public static Node node(String name, int cpus, String... gpuTypes) {
    Resources capacity = Resources.of(cpus, cpus * 1000L).plus(Resources.GPU, gpuTypes.length);
    for (String type : gpuTypes) {
      capacity = capacity.plus(Resources.gpu(type), 1);
    }
    return new Node(name, capacity, List.of(gpuTypes), true);
  }

  /** Forgets all but what was stored. */
  public void restart() {
    List<Job> active = stored.values().stream().filter(job -> !job.state().hasEnded()).toList();
    engine = new Engine(SETTINGS, partitions, active, stored.isEmpty() ? 0 : stored.lastKey());
    apply(new Event.Inventory(nodes));
  }

  public Outcome apply(Event event) {
    if (event instanceof Event.Control control && stored.containsKey(control.jobId())) {
      engine.apply(new Event.Recall(stored.get(control.jobId())), now);
    }
    Outcome outcome = engine.apply(event, now);
    decide();
    return outcome;
  }

  public Decisions decide() {
    Decisions decisions = engine.decide(now);
    history.add(decisions);
    decisions.jobs().forEach(job -> stored.put(job.id(), job));
    if (decisions.partitions() != null) {
      partitions = decisions.partitions();
    }
    return decisions;
  }

  public void pass(long millis) {
    now += millis;
    decide();
  }

  public long now() {
    return now;
  }

  public Outcome offer(Ask... asks) {
    return apply(new Event.Submit(Stream.of(asks).map(Ask::submission).toList()));
  }

  public long submit(Ask ask) {
    Outcome outcome = offer(ask);
    assertThat(outcome).isInstanceOf(Outcome.Accepted.class);
    return ((Outcome.Accepted) outcome).jobIds().getFirst();
  }

  public Outcome control(long id, Actor actor, Event.Action action) {
    return apply(new Event.Control(id, actor, action));
  }

  /** The node says that the script has started, now unless it has said so before. */
  public void confirm(long id) {
    apply(new Event.Report(id, job(id).attempt(), start(id), null));
  }

  public void end(long id, Event.Cause cause, Integer exitCode) {
    Event.End end = new Event.End(now, cause, exitCode, null, "");
    apply(new Event.Report(id, job(id).attempt(), start(id), end));
  }

  public void finish(long id) {
    end(id, Event.Cause.EXITED, 0);
  }

  public Job job(long id) {
    return stored.get(id);
  }

  public List<Job> jobs() {
    return List.copyOf(stored.values());
  }

  public JobState state(long id) {
    return job(id).state();
  }

  public Reason reason(long id) {
    return engine.snapshot().reason(job(id));
  }

  public List<String> nodesOf(long id) {
    return job(id).presentRun().shares().stream().map(Share::node).toList();
  }

  public List<Decisions.Order> lastOrders() {
    return history.getLast().orders();
  }

  public long chargedMillis(long id) {
    return history.stream()
        .flatMap(decisions -> decisions.charges().stream())
        .filter(charge -> charge.jobId() == id)
        .mapToLong(charge -> charge.toMillis() - charge.fromMillis())
        .sum();
  }

  private Event.Start start(long id) {
    Run run = job(id).presentRun();
    return new Event.Start(run.isConfirmed() ? run.startMillis() : now, new Paths("/", "/o", "/e"));
  }
}
