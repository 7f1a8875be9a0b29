package dev.allot.engine.queue.planning;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.cluster.BookedNode;
import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.FreeNodes;
import dev.allot.engine.placement.NodeShortlist;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.placement.spread.SharingPlacer;
import dev.allot.engine.placement.spread.SpreadOption;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks whether a job fits on the cluster at a given time, and on which nodes. It counts its work
 * against the pass's budget.
 */
public final class JobFitter {
  /** A job's parts of nodes or, if there are none, a way to learn what it lacked. */
  public record Fit(List<NodeAllocation> parts, Supplier<Shortfall> lack) {
    private static final Fit APART =
        new Fit(List.of(), () -> new Shortfall(Shortfall.TOGETHER, 0, 0));

    public boolean found() {
      return !parts.isEmpty();
    }
  }

  /** Nodes and runs looked at, after which a pass plans no more. */
  private static final long BUDGET = 20_000_000;

  /** What it may then spend on trying further jobs for a start. */
  private static final long SCAN_BUDGET = 10_000_000;

  /** Reading a number of so many nodes costs as much as an offer of one. */
  private static final int INDEX_READS_PER_NODE = 32;

  private final Cluster cluster;
  private final ReservationCalendar calendar;
  private final long nowMillis;
  private final FailedFits failedFits;
  private long work;

  public JobFitter(Cluster cluster, ReservationCalendar calendar, long nowMillis) {
    this.cluster = cluster;
    this.calendar = calendar;
    this.nowMillis = nowMillis;
    this.failedFits = new FailedFits(cluster);
  }

  FailedFits failedFits() {
    return failedFits;
  }

  public boolean isSpent() {
    return work > BUDGET;
  }

  public boolean isExhausted() {
    return work > BUDGET + SCAN_BUDGET;
  }

  public long work() {
    return work;
  }

  public void count(long runs) {
    work += runs;
  }

  /** Until when a job holds out for few switches. */
  public static long switchWaitEnd(Job job) {
    Constraints constraints = job.spec().request().constraints();
    return constraints.switches() == 0
        ? 0
        : job.eligibleMillis() + constraints.switchWaitSeconds() * 1000;
  }

  public Window window(long atMillis, long lengthMillis) {
    return new Window(atMillis <= nowMillis ? Window.NOW : atMillis, atMillis + lengthMillis);
  }

  /** Where the job could run for so long from this time, asking for this. */
  public Fit fit(
      Job job, Request request, EligiblePartition eligible, long atMillis, long lengthMillis) {
    return fit(job, request, eligible, eligible.shapes(), atMillis, lengthMillis);
  }

  /** The same, in only the first few of the eligible partition's shapes. */
  public Fit fit(
      Job job,
      Request request,
      EligiblePartition eligible,
      List<SpreadOption> shapes,
      long atMillis,
      long lengthMillis) {
    return fit(job, request, eligible, shapes, atMillis, lengthMillis, null);
  }

  /**
   * Where the job would fit beside the running jobs, whatever is planned for later, if only these
   * reservations were in its way.
   */
  Fit fitAtOnce(Job job, EligiblePartition eligible, List<Reservation> closed) {
    return fit(job, job.spec().request(), eligible, eligible.shapes(), nowMillis, 1, closed);
  }

  /** {@code closed} stands in for what the calendar says, unless it is null. */
  private Fit fit(
      Job job,
      Request request,
      EligiblePartition eligible,
      List<SpreadOption> shapes,
      long atMillis,
      long lengthMillis,
      @Nullable List<Reservation> closed) {
    Window window = window(atMillis, lengthMillis);
    work++;
    List<Reservation> inTheWay =
        closed != null ? closed : calendar.inTheWay(job.spec(), atMillis, window.toMillis());
    Offers offers = offers(job.spec(), eligible.partition(), inTheWay, window);
    Optional<Shortfall> licences = lackOfLicences(request.licences(), window, offers::licences);
    if (licences.isPresent()) {
      return new Fit(List.of(), licences::get);
    }
    if (!calendar.isWithinOwn(job.spec(), atMillis, window.toMillis())) {
      return Fit.APART;
    }
    Function<List<BookedNode>, SharingPlacer.Result> among =
        bookedNodes -> {
          work += bookedNodes.size() * Math.max(1L, shapes.size());
          return new SharingPlacer(
                  eligible.partition().sharing(), bookedNodes, offers::of, cluster.layout())
              .place(request, shapes, window.beginsNow());
        };
    boolean noted = closed == null && window.beginsNow() && request.equals(job.spec().request());
    boolean inVain =
        noted && failedFits.firstChance(job, eligible, lengthMillis, atMillis) > atMillis;
    List<NodeAllocation> parts =
        inVain
            ? List.of()
            : offers.goByFreeCpus()
                ? place(request, eligible, window, among)
                : among.apply(eligible.bookedNodes()).parts();
    if (noted && !inVain && parts.isEmpty()) {
      failedFits.note(job, eligible, lengthMillis, atMillis, atMillis + 1);
    }
    int mostNodes = eligible.maxNodes();
    boolean tooWide = mostNodes > 0 && parts.size() > mostNodes;
    if (tooWide && request.maxNodes() > mostNodes) {
      return fit(
          job,
          request.withNodes(request.nodes(), mostNodes),
          eligible,
          eligible.shapes(),
          atMillis,
          lengthMillis,
          closed);
    }
    if (tooWide
        || (atMillis < switchWaitEnd(job) && leaves(parts) > request.constraints().switches())) {
      // A job must not wait for few switches for having been spread.
      return shapes.size() > 1
          ? fit(
              job,
              request,
              eligible,
              shapes.subList(0, shapes.size() - 1),
              atMillis,
              lengthMillis,
              closed)
          : Fit.APART;
    }
    return new Fit(
        parts,
        () -> among.apply(FreeNodes.telling(cluster, eligible.bookedNodes(), window)).lack().get());
  }

  /** Makes offers of as few nodes as give as good a result as all would. */
  private List<NodeAllocation> place(
      Request request,
      EligiblePartition eligible,
      Window window,
      Function<List<BookedNode>, SharingPlacer.Result> among) {
    work += eligible.bookedNodes().size() / INDEX_READS_PER_NODE;
    FreeNodes open = FreeNodes.enough(cluster, eligible.bookedNodes(), window, request);
    if (open.cpus() < request.leastCpus()) {
      return List.of();
    }
    if (eligible.partition().sharing().spreads()) {
      return among.apply(eligible.bookedNodes()).parts();
    }
    List<NodeAllocation> parts = place(request, open.bookedNodes(), window, among);
    return open.suffice(request, parts)
        ? parts
        : place(
            request,
            FreeNodes.all(cluster, eligible.bookedNodes(), window).bookedNodes(),
            window,
            among);
  }

  private List<NodeAllocation> place(
      Request request,
      List<BookedNode> open,
      Window window,
      Function<List<BookedNode>, SharingPlacer.Result> among) {
    if (window.beginsNow() && NodeShortlist.suits(request)) {
      NodeShortlist few = new NodeShortlist(open, request.leastCpus());
      List<NodeAllocation> parts = among.apply(few.bookedNodes()).parts();
      if (parts.size() == 1
          && few.settlesOn(cluster.find(parts.getFirst().node()).orElseThrow(), window)) {
        return parts;
      }
    }
    return among.apply(open).parts();
  }

  /**
   * The parts of nodes that were planned for a job to start on now, with GPUs that are free; or
   * none. Other nodes might suit it as well, but may be booked for the jobs behind it.
   */
  public Fit asPlanned(PlannedStart plan, long lengthMillis) {
    JobSpec spec = plan.job().spec();
    if (plan.startMillis() > nowMillis + 1
        || !admits(
            spec,
            plan.eligible().partition(),
            plan.booking().during(window(nowMillis, lengthMillis)))) {
      return Fit.APART;
    }
    // Only GPUs need choosing again, and a job that has any is never in a shape.
    if (plan.eligible().partition().sharing().mode() != Sharing.Mode.COMPACT_SHARE) {
      return spec.request().gpus().count() == 0
          ? new Fit(plan.booking().parts(), Fit.APART.lack())
          : Fit.APART;
    }
    Map<BookedNode, Resources> kept = new LinkedHashMap<>();
    plan.booking()
        .parts()
        .forEach(part -> kept.put(cluster.find(part.node()).orElseThrow(), part.held()));
    Placer placer =
        new Placer(
            plan.eligible().partition().sharing().withMemoryOf(spec.request()),
            List.copyOf(kept.keySet()),
            bookedNode -> requireNonNull(kept.get(bookedNode)),
            cluster.layout());
    return new Fit(placer.place(true), placer::shortfall);
  }

  /** Whether these very parts of nodes are free, and open to the job. */
  public boolean admits(JobSpec spec, Partition partition, Booking booking) {
    long from = Math.max(nowMillis, booking.window().fromMillis());
    long to = booking.window().toMillis();
    Offers offers = offers(spec, partition, calendar.inTheWay(spec, from, to), booking.window());
    return calendar.isWithinOwn(spec, from, to) && covers(offers::of, offers::licences, booking);
  }

  private Offers offers(
      JobSpec spec, Partition partition, List<Reservation> inTheWay, Window window) {
    return new Offers(
        cluster,
        partition,
        calendar.policy().reservation(spec.reservation()).orElse(null),
        inTheWay,
        window,
        spec.request().exclusive());
  }

  public boolean isFree(Booking booking) {
    return covers(node -> node.free(booking.window()), UnaryOperator.identity(), booking);
  }

  private boolean covers(
      Function<BookedNode, Resources> offered, UnaryOperator<Resources> licences, Booking booking) {
    work += booking.parts().size();
    for (NodeAllocation part : booking.parts()) {
      Optional<BookedNode> bookedNode = cluster.find(part.node());
      if (bookedNode.isEmpty() || !offered.apply(bookedNode.get()).covers(part.held())) {
        return false;
      }
    }
    return lackOfLicences(booking.licences(), booking.window(), licences).isEmpty();
  }

  /** Whether reservations would keep the job from starting now even if the cluster were idle. */
  public boolean isReservedAgainst(JobSpec spec, EligiblePartition eligible) {
    long end = nowMillis + spec.shortestMillis();
    return !calendar.isWithinOwn(spec, nowMillis, end)
        || leaveTooFew(calendar.inTheWay(spec, nowMillis, end), spec, eligible);
  }

  /** Whether the nodes outside these reservations could not hold the job even if they were idle. */
  boolean leaveTooFew(List<Reservation> closed, JobSpec spec, EligiblePartition eligible) {
    if (closed.isEmpty()) {
      return false;
    }
    work += eligible.bookedNodes().size();
    Offers offers = offers(spec, eligible.partition(), closed, window(nowMillis, 1));
    return new SharingPlacer(
            eligible.partition().sharing(),
            eligible.bookedNodes(),
            offers::whenIdle,
            cluster.layout())
        .place(spec.request(), eligible.shapes(), false)
        .parts()
        .isEmpty();
  }

  /**
   * A licence of which the running jobs, and the reservations within the job's time, leave too few.
   */
  Optional<Shortfall> lackOfLicences(JobSpec spec, Partition partition) {
    Window window = window(nowMillis, 1);
    return lackOfLicences(
        spec.request().licences(),
        window,
        free ->
            offers(
                    spec,
                    partition,
                    calendar.inTheWay(spec, nowMillis, nowMillis + spec.shortestMillis()),
                    window)
                .licences(free));
  }

  private Optional<Shortfall> lackOfLicences(
      Resources wanted, Window window, UnaryOperator<Resources> offered) {
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    Resources owned = calendar.policy().licences();
    Resources free =
        offered.apply(
            owned
                .minus(Cluster.withheld(owned, cluster.seatsLeft()))
                .minus(cluster.licencesInUse(window)));
    return free.firstLack(wanted)
        .map(
            name ->
                new Shortfall(
                    Shortfall.LICENCE + name, wanted.get(name), Math.max(0, free.get(name))));
  }

  private int leaves(List<NodeAllocation> parts) {
    List<Integer> switches =
        cluster.layout().switchesOver(parts.stream().map(NodeAllocation::node).toList());
    return switches.isEmpty() ? 0 : switches.getFirst();
  }
}
