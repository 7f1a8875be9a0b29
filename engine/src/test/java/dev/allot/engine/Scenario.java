package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.explain.Explainer;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.explain.estimates.ModelTrainer;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An engine with a clock, and a record of all that it has decided. */
public final class Scenario {
  public static final long CHARGE_INTERVAL = 600_000;
  public static final Requester ADA = new Requester("ada", false);
  public static final Requester BOB = new Requester("bob", false);
  public static final Requester ADMIN = new Requester("operator", true);

  public final List<Decisions> history = new ArrayList<>();
  private final NavigableMap<Long, Job> stored = new TreeMap<>();
  private final EngineSettings settings;
  private final List<Node> nodes;
  private final Site site = new Site();
  private Policy policy = site.policy(0);
  private Accounts accounts = Accounts.NONE;
  private Topology topology = Topology.FLAT;
  private long wakeMillis;
  private Engine engine;
  private long now = 1_000_000;

  public Scenario(List<Node> nodes) {
    this(nodes, 1000);
  }

  public Scenario(List<Node> nodes, int maxActiveJobs) {
    this.settings = new EngineSettings(CHARGE_INTERVAL, maxActiveJobs, Comparator.naturalOrder());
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
    return new Node(name, capacity, List.of(gpuTypes), Set.of(), 0, true);
  }

  public static Node drained(Node node) {
    return new Node(
        node.name(), node.capacity(), node.gpuTypes(), node.features(), node.weight(), false);
  }

  public Outcome set(Consumer<Site> change) {
    change.accept(site);
    return apply(new Event.SetPolicy(site.policy(policy.version() + 1)));
  }

  public void use(Tree tree) {
    accounts = tree.accounts(now);
    apply(new Event.SetAccounts(accounts));
  }

  /** As an administrator who knows nothing of past run times sees it. */
  public Explanation why(long id) {
    return explainer(new ModelTrainer(), _ -> true).explain(snapshot(), job(id));
  }

  public Explainer explainer(ModelTrainer trainer, Predicate<JobSpec> visible) {
    return new Explainer(
        settings, trainer.model(), visible, ids -> ids.stream().map(stored::get).toList(), now);
  }

  /** About a task that has not become a job. */
  public Explanation why(long arrayId, int index) {
    return explainer(new ModelTrainer(), _ -> true)
        .explain(snapshot(), job(arrayId).asTask(arrayId, index));
  }

  /** As squeue is told. */
  public QueueForecast forecast() {
    return QueueForecast.of(settings, snapshot(), now);
  }

  public void connect(Topology value) {
    topology = value;
    apply(new Event.TopologyChanged(value));
  }

  /** Forgets all but what was stored. */
  public void restart() {
    List<Job> active = stored.values().stream().filter(job -> !job.state().hasEnded()).toList();
    engine = new Engine(settings, policy, active, stored.isEmpty() ? 0 : stored.lastKey());
    engine.apply(new Event.SetAccounts(accounts), now);
    engine.missingParents().forEach(id -> engine.apply(new Event.Recall(stored.get(id)), now));
    apply(new Event.Inventory(nodes, topology));
  }

  public Outcome apply(Event event) {
    recalled(event).forEach(job -> engine.apply(new Event.Recall(job), now));
    Outcome outcome = engine.apply(event, now);
    decide();
    return outcome;
  }

  public Decisions decide() {
    Decisions decisions = engine.decide(now);
    history.add(decisions);
    decisions.jobs().forEach(job -> stored.put(job.id(), job));
    policy = Objects.requireNonNullElse(decisions.policy(), policy);
    wakeMillis = decisions.wakeMillis();
    return decisions;
  }

  /** Lets time pass. The engine is asked again only when it has said that it wants to be. */
  public void pass(long millis) {
    long end = now + millis;
    while (wakeMillis <= end) {
      now = Math.max(now, wakeMillis);
      decide();
    }
    now = end;
  }

  /** Lets time pass, while each run goes on to its limit and is then reported to have completed. */
  public void runFor(long seconds) {
    run(now + seconds * 1000, false);
  }

  /** The same, while nodes confirm starts, and stop runs, at once. */
  public void runUntil(long millis) {
    run(Math.max(now, millis), true);
  }

  public void answerOrders() {
    for (int round = 0; ; round++) {
      if (round == 2000) {
        throw new AssertionError("Jobs preempt each other without end");
      }
      List<Job> unconfirmed =
          jobs().stream()
              .filter(job -> job.state().holdsNodes() && !job.run().isConfirmed())
              .toList();
      if (!unconfirmed.isEmpty()) {
        unconfirmed.forEach(
            job ->
                engine.apply(
                    new Event.Report(job.id(), job.attempt(), start(job.id()), null), now));
        decide();
      } else if (stopping().isPresent()) {
        finish(stopping().get().id());
      } else {
        return;
      }
    }
  }

  private Optional<Job> stopping() {
    return jobs().stream().filter(job -> job.state().isStopping()).findFirst();
  }

  private void run(long end, boolean prompt) {
    while (true) {
      if (prompt) {
        answerOrders();
      }
      Optional<Job> next =
          jobs().stream()
              .filter(job -> job.state() == JobState.RUNNING)
              .min(Comparator.comparingLong(job -> job.run().plannedEndMillis()));
      long ending = next.map(job -> job.run().plannedEndMillis()).orElse(Long.MAX_VALUE);
      jobs().stream()
          .filter(job -> job.state() == JobState.RUNNING && !job.run().isConfirmed())
          .forEach(job -> confirm(job.id()));
      if (Math.min(ending, wakeMillis) > end) {
        now = end;
        return;
      }
      now = Math.max(now, Math.min(ending, wakeMillis));
      if (ending <= now) {
        finish(next.orElseThrow().id());
      } else {
        decide();
      }
    }
  }

  public Snapshot snapshot() {
    return engine.snapshot();
  }

  public Trial trial(Ask ask) {
    Event.Submission submission = ask.submission();
    return Trial.of(
        settings, snapshot(), recalled(new Event.Submit(List.of(submission))), submission, now);
  }

  /** As sbatch --test-only is told. */
  public Trial.Planned forecast(Ask ask) {
    return trial(ask).planned(settings, now).orElseThrow();
  }

  /** The job that a task of an array has become, or null. */
  public Job task(long arrayId, int index) {
    return stored.values().stream()
        .filter(
            job -> job.task() != null && job.arrayId() == arrayId && job.task().index() == index)
        .findFirst()
        .orElse(null);
  }

  public long plannedStart(long id) {
    return snapshot().waits().plannedStart(job(id)).orElseThrow().startMillis();
  }

  public Outcome.Refused refusal(Ask ask) {
    return (Outcome.Refused) offer(ask);
  }

  private List<Job> recalled(Event event) {
    return event.mentions().stream()
        .filter(stored::containsKey)
        .flatMap(id -> Stream.of(stored.get(id), stored.get(stored.get(id).arrayId())))
        .filter(job -> job != null && job.state().hasEnded())
        .toList();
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

  public Outcome control(long id, Requester requester, Event.Action action) {
    return apply(new Event.Control(id, requester, action));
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
    return job(id).presentRun().parts().stream().map(NodeAllocation::node).toList();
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
    return new Event.Start(
        run.isConfirmed() ? run.startMillis() : now, new JobPaths("/", "/o", "/e"));
  }
}
