package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.Adoption;
import dev.allot.api.internal.v1.ExchangeResponse;
import dev.allot.api.internal.v1.LicenceUse;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.LicenceSeats;
import dev.allot.api.v1.Manager;
import dev.allot.nodes.drivers.managers.formats.Ganglia;
import dev.allot.nodes.drivers.managers.formats.LicenceListings;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import dev.allot.nodes.drivers.managers.formats.ReportedNode;
import dev.allot.nodes.drivers.managers.formats.WikiRecord;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.OrderEpoch;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One manager during one term. It has a thread of its own, so a slow manager stalls nothing but
 * itself.
 */
final class ManagerDriver implements Driver {
  private static final Logger LOG = LoggerFactory.getLogger(ManagerDriver.class);
  static final String KIND = "manager";
  private static final Duration TICK = Duration.ofMillis(500);

  /** How soon the workload is queried again while a start or a stop is under way. */
  private static final Duration EAGER_POLL = Duration.ofSeconds(2);

  private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);
  private static final int MAX_WARNINGS = 20;

  private interface Order {
    void run(ManagedJobs jobs) throws InterruptedException;
  }

  private interface Query {
    void run() throws ManagerException, InterruptedException;
  }

  private interface Reading<T> {
    T of(WikiRecord record) throws ManagerException;
  }

  private final String name;
  private final ManagerSettings settings;
  private final ScriptRunner scripts;
  private final ManagerStore store;
  private final MergedReports reports;
  private final DriverSource.CoreAccess core;
  private final InstantSource clock;
  private final CallHealth health;
  private final ManagedNodes nodes;
  private final BlockingDeque<Order> orders = new LinkedBlockingDeque<>();
  private final Thread thread;
  private final Map<Action, List<LicenceUse>> licences = new EnumMap<>(Action.class);
  private List<String> features = List.of();
  private Workload workload = Workload.UNKNOWN;
  private boolean listed;
  private volatile Manager figures = Manager.getDefaultInstance();
  private volatile ExchangeResponse picture = ExchangeResponse.getDefaultInstance();

  ManagerDriver(
      String name,
      ManagerSettings settings,
      ManagerStore store,
      MergedReports reports,
      DriverSource.CoreAccess core,
      InstantSource clock) {
    this.name = name;
    this.settings = settings;
    this.store = store;
    this.reports = reports;
    this.core = core;
    this.clock = clock;
    this.scripts = new ScriptRunner(settings);
    this.health = new CallHealth(name, settings.failTime(), clock);
    this.nodes = new ManagedNodes(name, settings, reports, this);
    this.thread = Thread.ofVirtual().name("manager-" + name).unstarted(this::serve);
  }

  /** A manager can do what the site has given it a script for. */
  static Backend backend(String name, ManagerSettings settings) {
    Set<Capability> capabilities =
        EnumSet.of(Capability.CAPABILITY_REDIRECTION, Capability.CAPABILITY_SPREADING);

    if (settings.has(Action.JOB_SIGNAL)) {
      capabilities.add(Capability.CAPABILITY_SIGNALS);
      capabilities.add(Capability.CAPABILITY_TIME_WARNING);
    }
    if (settings.has(Action.JOB_SUSPEND)) {
      capabilities.add(Capability.CAPABILITY_SUSPENSION);
    }
    return Backend.of(KIND, name, capabilities, Set.of(), List.of(KIND + ":" + name));
  }

  /** Its licences are withheld before this returns, and until it has answered. */
  void start() {
    features = store.features();
    tellLicences();
    thread.start();
  }

  /** Jobs go on, and the next term takes them up. */
  void stop() {
    thread.interrupt();
  }

  Manager view() {
    return health.view().mergeFrom(figures).build();
  }

  ExchangeResponse picture() {
    return picture.toBuilder()
        .addAllWithoutSignals(settings.has(Action.JOB_SIGNAL) ? List.of() : List.of(name))
        .addAllWithoutSuspension(settings.has(Action.JOB_SUSPEND) ? List.of() : List.of(name))
        .build();
  }

  void learn(List<Adoption> news) {
    if (!news.isEmpty()) {
      orders.add(jobs -> news.forEach(one -> jobs.adoptions.learn(one, clock.instant())));
    }
  }

  String call(Action action, List<String> arguments) throws ManagerException, InterruptedException {
    return scripts.callAs("", action, arguments);
  }

  @Override
  public void put(String node, Run run, OrderEpoch epoch) {
    orders.add(jobs -> jobs.put(node, run));
  }

  @Override
  public void drop(String node, RunId id, OrderEpoch epoch) {
    orders.add(jobs -> jobs.drop(node, id));
  }

  @Override
  public void signal(String node, RunSignal signal, OrderEpoch epoch) {
    orders.add(jobs -> jobs.signal(node, signal));
  }

  /**
   * After a failure of the database it begins again from what is stored, and the core repeats its
   * orders.
   */
  private void serve() {
    try {
      while (!thread.isInterrupted()) {
        try {
          work();
        } catch (RuntimeException failure) {
          if (!thread.isInterrupted()) {
            LOG.warn("Manager {} is taken up again from the database", name, failure);
          }
          Thread.sleep(EAGER_POLL);
        }
      }
    } catch (InterruptedException _) {
      LOG.debug("The term is over");
    }
  }

  private void work() throws InterruptedException {
    ManagedJobs jobs =
        new ManagedJobs(
            name,
            settings,
            store,
            new ActionCalls(settings, scripts, health, clock),
            this::tell,
            clock);
    workload = Workload.UNKNOWN;
    core.run(events -> nodes.resume(events, jobs::reportsOn));
    Instant polled = Instant.EPOCH;
    Instant askedForJobs = Instant.EPOCH;
    List<Object> told = List.of();
    while (true) {
      boolean due = !polled.plus(settings.pollInterval()).isAfter(clock.instant());
      Instant began = clock.instant();
      if (due) {
        queryNodes();
      }
      if (settings.runsJobs()
          && (due || (jobs.awaitsNews() && askedForJobs.plus(EAGER_POLL).isBefore(began)))) {
        queryJobs(jobs);
        askedForJobs = clock.instant();
      }
      if (due) {
        health.polled(Duration.between(began, clock.instant()));
        polled = clock.instant();
        tellLicences();
      }
      for (Order order = orders.poll(); order != null; order = orders.poll()) {
        order.run(jobs);
      }
      jobs.advance(
          workload,
          !health.isFailing(Action.WORKLOAD_QUERY) && !workload.equals(Workload.UNKNOWN),
          clock.instant().plus(LONGEST_ROUND));
      if (!jobs.hasProblems()) {
        health.settled();
      }
      String closed = closed(jobs);
      Set<String> taken = jobs.taken(workload);
      if (due || !told.equals(List.of(closed, taken))) {
        core.run(
            events ->
                nodes.tell(
                    events,
                    closed,
                    taken,
                    node -> !jobs.reportsOn(node).isEmpty(),
                    clock.instant()));
        told = List.of(closed, taken);
      }
      picture =
          ExchangeResponse.newBuilder()
              .addAllJobs(jobs.adoptions.picture(workload, nodes::isAttached, clock.instant()))
              .addAllExtensions(jobs.extensions())
              .build();
      figures =
          Manager.newBuilder()
              .setNodes(nodes.count())
              .setJobs(jobs.count())
              .addAllLicences(seats().stream().map(LicenceUse::getSeats).toList())
              .addAllWarnings(
                  Stream.concat(jobs.adoptions.warnings(), nodes.warnings().stream())
                      .limit(MAX_WARNINGS)
                      .toList())
              .build();
      Order next =
          orders.poll(
              Math.min(TICK.toMillis(), settings.pollInterval().toMillis()), TimeUnit.MILLISECONDS);
      if (next != null) {
        orders.addFirst(next);
      }
    }
  }

  private String closed(ManagedJobs jobs) {
    String predicate =
        health.isDown(Action.CLUSTER_QUERY) || health.isDown(Action.WORKLOAD_QUERY)
            ? "is down"
            : !listed || workload.equals(Workload.UNKNOWN)
                ? "has not answered yet"
                : jobs.fullness();
    return predicate.isEmpty() ? "" : "Manager " + name + " " + predicate;
  }

  /** What a query last said holds until it has been failing for the fail time. */
  private void queryNodes() throws InterruptedException {
    query(
        Action.CLUSTER_QUERY,
        () -> {
          Map<Boolean, List<WikiRecord>> records =
              WikiRecord.parse(scripts.call(Action.CLUSTER_QUERY)).stream()
                  .collect(
                      Collectors.partitioningBy(
                          one -> one.id().equalsIgnoreCase(ReportedNode.GLOBAL)));
          List<ReportedNode> seen = read(records.getOrDefault(false, List.of()), ReportedNode::of);
          licences.put(
              Action.CLUSTER_QUERY,
              read(records.getOrDefault(true, List.of()), LicenceListings::ofGlobalNode).stream()
                  .flatMap(List::stream)
                  .toList());
          nodes.listed(seen);
          listed = true;
        });
    query(
        Action.METRICS_QUERY,
        () -> nodes.monitored(Ganglia.hosts(scripts.bytes("", Action.METRICS_QUERY, List.of()))));
    query(
        Action.LICENCE_QUERY,
        () ->
            licences.put(
                Action.LICENCE_QUERY,
                LicenceListings.ofLmstat(scripts.call(Action.LICENCE_QUERY))));
    licences.keySet().removeIf(health::isDown);
    if (health.isDown(Action.CLUSTER_QUERY)) {
      nodes.listed(List.of());
    }
    if (health.isDown(Action.METRICS_QUERY)) {
      nodes.monitored(List.of());
    }
  }

  private void queryJobs(ManagedJobs jobs) throws InterruptedException {
    query(
        Action.WORKLOAD_QUERY,
        () -> {
          Instant asked = clock.instant();
          workload =
              Workload.of(
                  read(WikiRecord.parse(scripts.call(Action.WORKLOAD_QUERY)), ReportedJob::of),
                  asked);
          jobs.adoptions.update(workload);
          jobs.cancelDoubles(workload);
        });
  }

  private void query(Action action, Query query) throws InterruptedException {
    try {
      if (settings.has(action)) {
        query.run();
        health.succeeded(action);
      }
    } catch (ManagerException failure) {
      health.failed(action, "", String.valueOf(failure.getMessage()));
    }
  }

  /** A feature that was once listed, and is not now, has no seats. */
  private List<LicenceUse> seats() {
    Map<String, LicenceUse> seats = new TreeMap<>();
    features.forEach(
        feature ->
            seats.put(
                feature,
                LicenceUse.newBuilder()
                    .setSeats(LicenceSeats.newBuilder().setName(feature))
                    .build()));
    List<LicenceUse> listing = licences.values().stream().flatMap(List::stream).toList();
    listing.forEach(use -> seats.remove(use.getSeats().getName()));
    return Stream.concat(listing.stream(), seats.values().stream()).toList();
  }

  private void tellLicences() {
    List<LicenceUse> seats = seats();
    List<String> names =
        seats.stream().map(use -> use.getSeats().getName()).distinct().sorted().toList();
    if (!names.equals(features)) {
      store.saveFeatures(names);
      features = names;
    }
    if (!seats.isEmpty()) {
      core.run(events -> reports.postLicences(name, seats, events));
    }
  }

  private void tell(String node, Consumer<DriverEvents> event) {
    if (nodes.isAttached(node)) {
      core.run(event);
    }
  }

  private static <T> List<T> read(List<WikiRecord> records, Reading<T> reading)
      throws ManagerException {
    List<T> read = new ArrayList<>();
    for (WikiRecord record : records) {
      read.add(reading.of(record));
    }
    return read;
  }
}
