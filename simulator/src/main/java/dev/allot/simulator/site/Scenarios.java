package dev.allot.simulator.site;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Reservation;
import dev.allot.client.apply.LocalSettings;
import dev.allot.client.apply.SettingKind;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.DeclaredNodes;
import dev.allot.mapping.TopologyMessages;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.machine.MachineParser;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.replay.Scenario;
import dev.allot.simulator.shares.LogAccounts;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.simulator.workload.Workload;
import dev.allot.simulator.workload.WorkloadLog;
import dev.allot.slurm.SyntaxException;
import io.grpc.StatusRuntimeException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts together a log, the command's options and each policy's settings. */
public final class Scenarios {
  private static final int MAX_PROCESSORS = 100_000_000;

  /** The command's options that hold for all policies. */
  public record Options(
      @Nullable Integer processors,
      @Nullable String topology,
      boolean withAccounts,
      @Nullable Path awards) {}

  /** One policy's scenario, with what the report must say of how it was made. */
  public record Prepared(
      String label, Scenario scenario, Optional<LogAccounts> accounts, List<String> notes) {}

  private final WorkloadLog log;
  private final Options options;
  private final PolicyChoice.All policies;
  private final Consumer<String> warn;
  private final List<Machine> machines;
  private final Workload workload;

  public Scenarios(
      WorkloadLog log, Options options, PolicyChoice.All policies, Consumer<String> warn) {
    this.log = log;
    this.options = options;
    this.policies = policies;
    this.warn = warn;
    this.machines =
        policies.choices().stream().map(one -> within(one, () -> machine(one))).toList();
    int most = machines.stream().mapToInt(Machine::processors).max().orElseThrow();
    this.workload =
        policies.anyFile() ? log.on(most).withSoundDetails() : log.on(most).withoutDetails();
  }

  /** The jobs that every policy is given. */
  public Workload workload() {
    return workload;
  }

  /** Checks every policy, so that a fault in the last does not waste the replays before it. */
  public List<Prepared> prepare() {
    List<Prepared> all = new ArrayList<>();
    for (PolicyChoice choice : policies.choices()) {
      all.add(within(choice, () -> prepare(choice, machines.get(all.size()))));
    }
    return all;
  }

  private Prepared prepare(PolicyChoice choice, Machine machine) {
    LocalSettings settings = choice.settings();
    List<String> notes = new ArrayList<>(choice.notes());
    long origin = origin(settings);
    Policy given = SitePolicy.of(settings, workload.jobs(), origin, notes::add);
    Policy policy =
        choice
            .order()
            .map(NamedPolicy::policy)
            .map(order -> given.withWeights(order.weights()).withBackfill(order.backfill()))
            .orElse(given);
    List<LoggedJob> jobs =
        policies.anyFile()
            ? workload.jobs().stream()
                .map(new SiteJobs(settings, policy, machine.nodes())::fit)
                .toList()
            : workload.jobs();
    Optional<LogAccounts> accounts =
        usesAccounts(settings)
            ? Optional.of(LogAccounts.of(jobs, settings, options.awards(), machine, origin, warn))
            : Optional.empty();
    accounts.ifPresent(made -> notes.addAll(made.notes()));
    if (accounts.isEmpty() && settings.has(SettingKind.PROGRAMME, "")) {
      notes.add("there are no accounts, so its Programme has no effect. Add --accounts.");
    }
    Scenario scenario =
        new Scenario(
            jobs,
            machine,
            policy,
            accounts.map(LogAccounts::accounts).orElse(Accounts.NONE),
            origin);
    if (!(machine instanceof Machine.Site)) {
      refuseWhatNeedsNodes(scenario);
    }
    return new Prepared(choice.label(), scenario, accounts, notes);
  }

  private boolean usesAccounts(LocalSettings settings) {
    return options.withAccounts()
        || options.awards() != null
        || !settings.all(SettingKind.ACCOUNT, Account.class).isEmpty()
        || !settings.all(SettingKind.AWARD, Award.class).isEmpty()
        || !settings.usage().isEmpty()
        || (policies.hasSite()
            && workload.jobs().stream().anyMatch(job -> !job.accountName().isEmpty()));
  }

  /** Only reservations have to fall on the log's own dates. */
  private long origin(LocalSettings settings) {
    Programme programme = LogAccounts.programme(settings);
    if (settings.all(SettingKind.RESERVATION, Reservation.class).isEmpty()) {
      return Scenario.ANY_ORIGIN;
    }
    ZoneId zone =
        programme.hasTimeZone() ? ZoneId.of(programme.getTimeZone()) : ZoneId.systemDefault();
    return log.start(zone)
        .map(Instant::getEpochSecond)
        .filter(seconds -> seconds > 0)
        .orElseThrow(
            () ->
                new SyntaxException(
                    "it has reservations, and the log's header has no UnixStartTime; add that, or remove them"));
  }

  private Machine machine(PolicyChoice choice) {
    List<Node> nodes =
        DeclaredNodes.read(choice.settings().all(SettingKind.NODE, dev.allot.api.v1.Node.class));
    Topology topology =
        choice
            .settings()
            .only(SettingKind.TOPOLOGY, dev.allot.api.v1.Topology.class)
            .map(TopologyMessages::topology)
            .orElse(Topology.FLAT);
    boolean flat = topology instanceof Topology.Flat;
    if (options.topology() != null && !(flat && nodes.isEmpty())) {
      throw new SyntaxException("its settings give the nodes; leave out --topology");
    }
    if (!nodes.isEmpty()) {
      if (options.processors() != null) {
        throw new SyntaxException("its settings give the nodes; leave out --processors");
      }
      Machine site = new Machine.Site(nodes, topology);
      checked(site.processors());
      return site;
    }
    if (!flat) {
      return MachineParser.of(topology, "the topology of " + choice.label(), size());
    }
    return options.topology() == null
        ? new Machine.Pool(size())
        : MachineParser.of(options.topology(), size(), warn);
  }

  private int size() {
    int size =
        Optional.ofNullable(options.processors())
            .or(log::processors)
            .orElseThrow(
                () ->
                    new ReplayException(
                        (log.isExport()
                                ? "The export has no job with a Start and a run time"
                                : "The log's header has no MaxProcs")
                            + ". Give the machine's size with --processors."));
    if (options.processors() == null && log.isExport()) {
      warn.accept(
          "the machine is taken to have "
              + size
              + " processors, the most that ran at once. Give its nodes with --site, or its size with --processors.");
    }
    return checked(size);
  }

  private static int checked(int size) {
    if (size < 1 || size > MAX_PROCESSORS) {
      throw new ReplayException(
          "The machine cannot have "
              + size
              + " processors. Give --processors from 1 to "
              + MAX_PROCESSORS
              + ".");
    }
    return size;
  }

  /** A machine that has only processors would silently ignore these. */
  private static void refuseWhatNeedsNodes(Scenario scenario) {
    Policy policy = scenario.policy();
    Set<String> names =
        scenario.machine().nodes().stream().map(Node::name).collect(Collectors.toSet());
    boolean namesOthers =
        Stream.concat(
                policy.partitions().stream().flatMap(one -> Stream.ofNullable(one.members())),
                policy.reservations().stream().flatMap(one -> Stream.ofNullable(one.members())))
            .anyMatch(members -> !names.containsAll(members));
    Set<String> counted = Set.of(Resources.CPU, Limits.RUNNING, Limits.SUBMITTED, Limits.BILLING);
    boolean limitsOthers =
        Stream.concat(
                policy.qos().stream().map(Qos::limits),
                scenario.accounts().associations().stream().map(one -> one.terms().limits()))
            .flatMap(limits -> limits.byKind().values().stream())
            .anyMatch(amounts -> !counted.containsAll(amounts.keySet()));
    if (namesOthers
        || limitsOthers
        || policy.partitions().stream()
            .anyMatch(
                one ->
                    one.maxNodes() > 0
                        || one.defaultMemoryPerCpuMib() > 0
                        || !one.sizing().equals(Sizing.NONE))) {
      throw new SyntaxException(
          "its settings name or limit nodes, memory or GPUs, and no file gives the nodes' capacity; add --site slurm.conf, or Node documents");
    }
  }

  /** Says in which files a fault was found. */
  private static <T> T within(PolicyChoice choice, Supplier<T> work) {
    try {
      return work.get();
    } catch (StatusRuntimeException refusal) {
      throw new ReplayException(choice.source() + ": " + refusal.getStatus().getDescription());
    } catch (SyntaxException fault) {
      throw new ReplayException(choice.source() + ": " + fault.getMessage() + ".");
    }
  }
}
