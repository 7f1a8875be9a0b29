package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.engine.model.jobs.Component;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.JobLimits;
import dev.allot.engine.queue.eligibility.Limit;
import dev.allot.engine.queue.eligibility.LimitCounts;
import dev.allot.engine.queue.eligibility.MembershipChecks;
import dev.allot.engine.queue.eligibility.Obstacle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Applies the site's rules and defaults to a job, and refuses a job that could never start. */
public final class Admission {
  private final Eligibility eligibility;
  private final Policy policy;
  private final Cluster cluster;
  private final Accounts accounts;
  private final LimitCounts counts;
  private final boolean nodesKnown;
  private final long nowMillis;

  /**
   * For each limit on their number, the jobs that this admission has let in, and that are not yet
   * saved.
   */
  private final Map<Limit, Long> admitted = new HashMap<>();

  private final List<Outcome.RuleNote> notes = new ArrayList<>();

  public Admission(
      Eligibility eligibility,
      Accounts accounts,
      Cluster cluster,
      LimitCounts counts,
      boolean nodesKnown,
      long nowMillis) {
    this.accounts = accounts;

    this.eligibility = eligibility;
    this.policy = eligibility.policy();
    this.cluster = cluster;
    this.counts = counts;
    this.nodesKnown = nodesKnown;
    this.nowMillis = nowMillis;
  }

  /** What the site's rules have done since this was last called. */
  public List<Outcome.RuleNote> takeNotes() {
    List<Outcome.RuleNote> taken = List.copyOf(notes);
    notes.clear();
    return taken;
  }

  public boolean hasExpressions() {
    return policy.rules().stream()
        .anyMatch(rule -> rule.condition() != null || rule.rewrite() != null);
  }

  /** Admits a job, or an array of so many tasks. */
  public JobSpec admit(JobSpec asked, long arrayTasks) {
    SubmissionRules rules =
        new SubmissionRules(eligibility, accounts, this::limit, arrayTasks, notes::add, nowMillis);
    JobSpec ruled = rules.apply(asked.withRequest(counted(asked.request())));
    JobSpec spec = ruled.withRequest(counted(ruled.request()));
    Optional<Obstacle> stranger = MembershipChecks.refusal(accounts, spec, nowMillis);
    if (stranger.isPresent()) {
      throw RefusedException.invalid(stranger.get().field(), stranger.get().message());
    }
    if (spec.partitions().isEmpty()) {
      throw RefusedException.invalid(
          "partition",
          "there is no default partition. Name one, or have an administrator set one.");
    }
    spec = PartitionDefaults.applied(eligibility, spec);
    spec = rules.withMemoryAllowed(spec.withLimitSeconds(limit(spec)));
    checkTiming(spec);
    if (!nodesKnown) {
      throw new RefusedException(
          Outcome.Kind.NOT_READY,
          "The scheduler has not yet heard from the node service. Try again shortly.");
    }
    checkNodeNames(spec.request().constraints());
    checkFeatures(spec.request().constraints().features());
    checkGenericResources(spec.request());
    checkCounts(spec.request());
    rules.confirm(spec);
    checkPartitions(spec);
    checkBudgets(spec);
    if (spec.component().exists()) {
      new ComponentChecks(eligibility, cluster).checkOne(spec);
    }
    return spec;
  }

  /** Admits the components of a heterogeneous job, of which the first is to have this id. */
  public List<JobSpec> admit(List<JobSpec> asked, long leaderId) {
    List<JobSpec> specs = new ArrayList<>();
    for (JobSpec spec : asked) {
      try {
        specs.add(
            admit(
                spec.with()
                    .component(new Component(leaderId, specs.size(), asked.size()))
                    .requeue(
                        spec.requeue() == JobSpec.Requeue.ALWAYS
                            ? spec.requeue()
                            : JobSpec.Requeue.NEVER)
                    .profile(null)
                    .build(),
                0));
      } catch (RefusedException refusal) {
        Outcome.Refused refused = refusal.refused();
        throw specs.isEmpty() || refused.kind() != Outcome.Kind.INVALID
            ? refusal
            : RefusedException.invalid(
                refused.field(), "in component " + specs.size() + ", " + refused.message());
      }
    }
    checkTogether(specs);
    return specs;
  }

  /** Refuses components that could never run at once. */
  public void checkTogether(List<JobSpec> components) {
    new ComponentChecks(eligibility, cluster).checkTogether(components);
  }

  /**
   * Refuses new jobs if their partitions take none, or if they are more than their limits let be
   * there at once.
   */
  public void count(JobSpec spec, long jobs) {
    checkOpen(spec.partitions());
    count(spec, jobs, Set.of());
  }

  /**
   * The same for jobs that an update moves. Those who have them already do not count them again.
   */
  public void countMoved(JobSpec from, JobSpec to, long jobs) {
    checkOpen(to.partitions().stream().filter(name -> !from.partitions().contains(name)).toList());
    count(to, jobs, LimitCounts.holders(policy, accounts, from, from.partitions()));
  }

  private void count(JobSpec spec, long jobs, Set<Holder> having) {
    List<Limit> limits =
        spec.partitions().stream()
            .flatMap(name -> eligibility.limits(spec, name).all().stream())
            .filter(
                limit ->
                    limit.resource().equals(Limits.SUBMITTED) && !having.contains(limit.holder()))
            .distinct()
            .toList();
    for (Limit limit : limits) {
      counts
          .exceeded(limit, admitted.merge(limit, jobs, Long::sum))
          .ifPresent(
              obstacle -> {
                throw new RefusedException(
                    Outcome.Kind.WRONG_STATE,
                    obstacle.word()
                        + ": "
                        + obstacle.message()
                        + (limit.amount() == 0
                            ? " Ask an administrator."
                            : " Wait until some have ended."));
              });
    }
  }

  private void checkOpen(List<String> partitions) {
    partitions.stream()
        .filter(name -> policy.partition(name).filter(Partition::closed).isPresent())
        .findFirst()
        .ifPresent(
            name -> {
              throw RefusedException.invalid(
                  "partition", "partition %s takes no new jobs. Use another.".formatted(name));
            });
  }

  /** A job without a time limit could spend any amount. */
  private void checkBudgets(JobSpec spec) {
    if (spec.limitSeconds() != JobSpec.NO_LIMIT || spec.timing().minSeconds() > 0) {
      return;
    }
    for (String name : spec.partitions()) {
      JobLimits limits = eligibility.limits(spec, name);
      for (Limit limit : limits.all()) {
        if (limit.kind().isShared()
            && limit.kind().isOfTime()
            && limits.usageFactor() > 0
            && eligibility.footprint(spec, name).get(limit.resource()) > 0) {
          throw RefusedException.invalid(
              "timeLimit",
              "%s has a limit in minutes, and this job has no time limit to count. Give it one."
                  .formatted(limit.holder().label()));
        }
      }
    }
  }

  /**
   * The limit as asked for, or else the first partition's default within the maxima of its QOS and
   * account.
   */
  public long limit(JobSpec spec) {
    if (spec.limitSeconds() != JobSpec.DEFAULT_LIMIT) {
      return spec.limitSeconds();
    }
    if (spec.partitions().isEmpty()) {
      return JobSpec.NO_LIMIT;
    }
    String name = spec.partitions().getFirst();
    Optional<Partition> partition = policy.partition(name);
    JobLimits limits = eligibility.limits(spec, name);
    OptionalLong allowed =
        limits.isEmpty()
            ? OptionalLong.empty()
            : limits.longestSeconds(eligibility.footprint(spec, name));
    return LongStream.concat(
            partition.stream()
                .flatMapToLong(one -> LongStream.of(one.defaultSeconds(), one.maxSeconds())),
            allowed.stream())
        .filter(seconds -> seconds > 0)
        .min()
        .orElse(JobSpec.NO_LIMIT);
  }

  public static void checkNice(int nice, int was, boolean byAdministrator) {
    if (nice < Math.min(0, was) && !byAdministrator) {
      throw new RefusedException(
          Outcome.Kind.DENIED, "Only an administrator may give a job a negative nice value.");
    }
  }

  /**
   * Every partition must exist, and one must be able to run the job, or keep it out only by a limit
   * for which it waits.
   */
  private void checkPartitions(JobSpec spec) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (String name : spec.partitions()) {
      Optional<Obstacle> obstacle = eligibility.obstacle(spec, name);
      if (policy.partition(name).isEmpty()) {
        throw RefusedException.invalid("partition", obstacle.orElseThrow().message());
      }
      checkImage(spec.payload().image(), policy.partition(name).orElseThrow());
      obstacle.filter(Obstacle::refuses).ifPresent(obstacles::add);
    }
    if (obstacles.size() == spec.partitions().size()) {
      Obstacle first = obstacles.getFirst();
      throw RefusedException.invalid(
          first.field(),
          first.message() + (first.limit() == null ? "" : " (" + first.word() + ")"));
    }
  }

  /** What the backend of a run can do for it, if its first node is known. */
  public Optional<Backend> backendOf(Run run) {
    return cluster
        .backendOf(run)
        .map(
            backend ->
                policy.partition(run.partition()).map(one -> one.asUsed(backend)).orElse(backend));
  }

  private void checkImage(String image, Partition partition) {
    if (image.isEmpty()) {
      return;
    }
    if (partition.containers() == null
        && partition.backendWithout(Backend.Capability.IMAGES, cluster.backends()).isPresent()) {
      throw RefusedException.invalid(
          "containerImage",
          "partition "
              + partition.name()
              + " does not run containers. Use one that does, or leave the image out.");
    }
    if (partition.containers() != null && !image.matches("[A-Za-z0-9](?!.*://).*")) {
      throw RefusedException.invalid(
          "containerImage",
          "partition "
              + partition.name()
              + " takes only images in a registry. Give one such as python:3.13.");
    }
  }

  private void checkNodeNames(Constraints constraints) {
    if (constraints.listed().isEmpty() && constraints.excluded().isEmpty()) {
      return;
    }
    for (String name : new TreeSet<>(constraints.listed())) {
      requireNode("resources.nodeList", name);
      if (constraints.excluded().contains(name)) {
        throw RefusedException.invalid(
            "resources.excludedNodes",
            "node " + name + " is also asked for. Leave it out of one list.");
      }
    }
    for (String name : new TreeSet<>(constraints.excluded())) {
      requireNode("resources.excludedNodes", name);
    }
  }

  /** Tells a feature that no node has, which is most likely a typing error, from a bad choice. */
  private void checkFeatures(Constraints.Features features) {
    if (features.text().isEmpty()) {
      return;
    }
    TreeSet<String> unknown = new TreeSet<>();
    List<List<List<String>>> conditions =
        Stream.concat(
                Stream.of(features.anyOf()),
                features.counts().stream().map(Constraints.Features.Count::anyOf))
            .toList();
    conditions.forEach(anyOf -> anyOf.forEach(unknown::addAll));
    for (Iterator<BookedNode> bookedNodes = cluster.bookedNodes().iterator();
        bookedNodes.hasNext() && !unknown.isEmpty(); ) {
      unknown.removeAll(bookedNodes.next().node().features());
    }
    if (conditions.stream()
        .anyMatch(
            anyOf ->
                anyOf.stream().allMatch(wanted -> wanted.stream().anyMatch(unknown::contains)))) {
      throw RefusedException.invalid(
          "resources.constraint",
          "there is no node with the feature " + unknown.first() + ". See allot nodes.");
    }
  }

  private void checkGenericResources(Request request) {
    for (String name : request.onEachNode().only(Resources.GENERIC).names()) {
      if (cluster.bookedNodes().stream().noneMatch(node -> node.capacity().get(name) > 0)) {
        throw RefusedException.invalid(
            "resources.genericResources",
            "there is no node with the generic resource %s. See sinfo -o %%G."
                .formatted(name.substring(Resources.GENERIC.length())));
      }
    }
    long typed = request.onEachNode().sumOf(Resources.GPU);
    Request.Gpus gpus = request.gpus();
    if (typed > 0
        && (gpus.per() != Request.Gpus.Scope.NODE
            || gpus.count() < typed
            || !gpus.type().isEmpty())) {
      throw RefusedException.invalid(
          "resources.gpus",
          "GPUs of several types cannot be counted that way. Give a count for each node that covers them all, and no single type.");
    }
  }

  /** Refuses counts of features, and segments, that do not go with the count of nodes. */
  private static void checkCounts(Request request) {
    Constraints constraints = request.constraints();
    int counted = constraints.features().countedNodes();
    int most =
        request.nodes() > 0
            ? Math.max(request.nodes(), request.maxNodes())
            : Math.max(1, request.tasks());
    if (counted > most) {
      throw RefusedException.invalid(
          "resources.nodes",
          "the constraint counts %d nodes, which the job cannot have. Ask for at least as many nodes."
              .formatted(counted));
    }
    int segment = constraints.segment();
    if (segment > 0
        && (request.nodes() == 0
            || request.maxNodes() > 0
            || request.nodes() % Math.min(segment, request.nodes()) != 0)) {
      throw RefusedException.invalid(
          "resources.segment",
          "the job cannot be cut into segments of %d nodes. Ask for a multiple of that many nodes."
              .formatted(segment));
    }
    if (segment > 0
        && (counted > 0 || (!constraints.listed().isEmpty() && !request.choosesAmongListed()))) {
      throw RefusedException.invalid(
          "resources.segment",
          "segments cannot go with required nodes or with counts of features. Leave one out.");
    }
  }

  private void requireNode(String field, String name) {
    if (cluster.find(name).isEmpty()) {
      throw RefusedException.invalid(field, "there is no node " + name + ". See allot nodes.");
    }
  }

  private void checkTiming(JobSpec spec) {
    JobSpec.Timing timing = spec.timing();
    if (spec.limitSeconds() != JobSpec.NO_LIMIT && timing.minSeconds() > spec.limitSeconds()) {
      throw RefusedException.invalid(
          "minTime", "is longer than the time limit. Ask for less, or raise the limit.");
    }
    long soonestEnd = Math.max(nowMillis, timing.beginMillis()) + spec.shortestMillis();
    if (timing.deadlineMillis() > 0 && soonestEnd > timing.deadlineMillis()) {
      throw RefusedException.invalid(
          "deadline",
          "the job could end at "
              + Reason.time(soonestEnd)
              + " at the soonest. Give a later deadline, or ask for less time.");
    }
    Optional<Reservation> reservation = policy.reservation(spec.reservation());
    if (reservation.isPresent() && reservation.get().endingAfter(soonestEnd - 1).isEmpty()) {
      throw RefusedException.invalid(
          "reservation",
          spec.reservation()
              + " will be over before the job could end. Ask for less time, or leave it out.");
    }
  }

  /** A list of nodes with no count of nodes or tasks asks for just those nodes. */
  private static Request counted(Request asked) {
    boolean open = asked.nodes() == 0 && asked.tasks() == 0;
    Request request =
        open
            ? asked.withNodes(
                Math.max(asked.constraints().listed().size(), Math.min(1, asked.maxNodes())),
                asked.maxNodes())
            : asked;
    if (request.maxNodes() > 0 && (request.maxNodes() < request.nodes() || request.nodes() == 0)) {
      throw RefusedException.invalid(
          "resources.maxNodes", "needs a least number of nodes that is no greater.");
    }
    if (request.tasks() > 0 && request.tasks() < request.nodes()) {
      throw RefusedException.invalid(
          "resources.tasks",
          "%d tasks cannot use %d nodes. Ask for at least one task for each node."
              .formatted(request.tasks(), request.nodes()));
    }
    int mostNodes = Math.max(request.nodes(), request.maxNodes());
    long room = (long) mostNodes * request.tasksPerNode();
    if (room > 0 && request.tasks() > room) {
      throw RefusedException.invalid(
          "resources.tasks",
          "%d nodes with %d tasks each cannot hold %d tasks. Leave out one of the three counts."
              .formatted(mostNodes, request.tasksPerNode(), request.tasks()));
    }
    Request.Gpus gpus = request.gpus();
    if (gpus.count() == 0
        && (request.cpus().perGpu() > 0 || request.memory().per() == Request.Memory.Per.GPU)) {
      throw RefusedException.invalid(
          "resources.gpus",
          "CPUs or memory for each GPU cannot go without GPUs. Ask for some, or leave that out.");
    }
    if (gpus.per() == Request.Gpus.Scope.JOB && gpus.count() < request.nodes()) {
      throw RefusedException.invalid(
          "resources.gpus",
          "%d GPUs cannot be spread over %d nodes. Ask for at least one for each node."
              .formatted(gpus.count(), request.nodes()));
    }
    return request;
  }
}
