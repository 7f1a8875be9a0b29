package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.RequestBuilder;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists the changes that an owner could make to a waiting job, such as a shorter time limit or
 * another partition.
 */
record Alternatives(JobSpec spec) {
  /** What changing a name counts as, against asking for a part less of something. */
  private static final double RENAMING = 0.3;

  /** What giving up a condition counts as. */
  private static final double RELAXING = 0.4;

  private static final int NAMES_TRIED = 8;
  private static final int MEMORY_STEPS = 16;

  /**
   * One change.
   *
   * @param size from 0 for none to 1 for giving up all of something
   */
  record Change(
      Event.Field field, JobSpec values, List<String> options, String words, double size) {
    /** Each option's name is followed by its value. */
    Change(Event.Field field, JobSpec values, double size, String... options) {
      this(
          field,
          values,
          IntStream.range(0, options.length / 2)
              .mapToObj(i -> options[2 * i] + "=" + options[2 * i + 1])
              .toList(),
          "With " + String.join(" ", options),
          size);
    }

    Event.Update update() {
      return new Event.Update(Set.of(field), values, Dependencies.NONE, 0);
    }
  }

  /**
   * A quantity of which the job could ask for less, from 1 to below what it has.
   *
   * @param safe a value a little lower, which will still do by the time that its owner has acted
   */
  record Dial(long present, LongFunction<Change> at, LongUnaryOperator safe) {
    Dial(long present, LongFunction<Change> at) {
      this(present, at, value -> value);
    }
  }

  /** Less time is among them only if the limit may be cut. */
  List<Dial> dials(boolean mayCutTime) {
    Request request = spec.request();
    long minutes = Math.ceilDiv(JobSpec.plannedMillis(spec.limitSeconds()), 60_000);
    Stream<Dial> all =
        Stream.of(
            new Dial(
                mayCutTime ? minutes : 0, value -> time(value, minutes), Alternatives::withSlack),
            request.nodes() > 1
                ? new Dial(request.nodes(), this::nodes)
                : new Dial(request.tasks(), this::tasks),
            new Dial(request.cpusPerTask(), this::cpus),
            // Of GPUs of several types, it is not known which the job could do without.
            new Dial(
                request.onEachNode().only(Resources.GPU).isEmpty() ? request.gpus().count() : 0,
                this::gpus),
            // "allot update" has no option for memory per GPU.
            new Dial(
                request.memory().mib() >= MEMORY_STEPS
                        && request.memory().per() != Request.Memory.Per.GPU
                    ? MEMORY_STEPS
                    : 0,
                this::memory));
    return all.filter(dial -> dial.present() > 1).toList();
  }

  List<Change> choices(Snapshot snapshot, long nowMillis) {
    List<Change> changes = new ArrayList<>();
    Accounts accounts = snapshot.accounts();
    others(
            accounts.associationsOf(spec.owner()).stream()
                .filter(
                    association ->
                        accounts.areEnforced() && !accounts.hasLapsed(association, nowMillis))
                .map(association -> association.account().name()),
            List.of(spec.account()))
        .forEach(
            name ->
                changes.add(
                    new Change(
                        Event.Field.ACCOUNT, spec.withAccount(name), RENAMING, "--account", name)));
    Entitlements entitlements = Entitlements.of(snapshot, spec);
    others(
            snapshot.policy().partitions().stream()
                .filter(entitlements::covers)
                .map(Partition::name),
            spec.partitions())
        .forEach(
            name ->
                changes.add(
                    new Change(
                        Event.Field.PARTITIONS,
                        spec.withPartitions(List.of(name)),
                        RENAMING,
                        "--partition",
                        name)));
    others(
            snapshot.policy().qos().stream().filter(entitlements::covers).map(Qos::name),
            List.of(spec.qos()))
        .forEach(
            name ->
                changes.add(
                    new Change(Event.Field.QOS, spec.withQos(name), RENAMING, "--qos", name)));
    Request request = spec.request();
    Constraints old = request.constraints();
    if (request.exclusive()) {
      changes.add(without("--exclusive", request.with().exclusive(false)));
    }
    if (!old.features().text().isEmpty()) {
      changes.add(
          without(
              "--constraint",
              request.with().constraints(old.withFeatures(Constraints.Features.ANY))));
    }
    if (!old.listed().isEmpty()) {
      changes.add(without("--nodelist", request.with().constraints(old.withListed(Set.of()))));
    }
    if (old.switches() > 0) {
      changes.add(
          without(
              "--switches",
              request.with().constraints(old.withSwitches(0).withSwitchWaitSeconds(0))));
    }
    return changes;
  }

  private static Stream<String> others(Stream<String> names, List<String> present) {
    return names.filter(name -> !present.contains(name)).limit(NAMES_TRIED);
  }

  /** A gap shrinks while its owner reads and types. */
  private static long withSlack(long minutes) {
    long step = minutes >= 120 ? 10 : minutes >= 30 ? 5 : 1;
    return Math.max(1, (minutes - (minutes >= 10 ? 2 : 1)) / step * step);
  }

  private Change time(long minutes, long present) {
    String clock = String.format(Locale.ROOT, "%d:%02d:00", minutes / 60, minutes % 60);
    return new Change(
        Event.Field.LIMIT,
        spec.withLimitSeconds(minutes * 60),
        less(minutes, present),
        "--time",
        clock);
  }

  /** A count of tasks shrinks with the nodes. */
  private Change nodes(long nodes) {
    Request request = spec.request();
    long tasks = request.tasks() * nodes / request.nodes();
    RequestBuilder draft = request.withNodes((int) nodes, 0).with().tasks((int) tasks);
    return tasks == 0
        ? asking(draft, less(nodes, request.nodes()), "--nodes", "" + nodes)
        : asking(
            draft, less(nodes, request.nodes()), "--nodes", "" + nodes, "--ntasks", "" + tasks);
  }

  private Change tasks(long tasks) {
    return asking(
        spec.request().with().tasks((int) tasks),
        less(tasks, spec.request().tasks()),
        "--ntasks",
        "" + tasks);
  }

  private Change cpus(long cpus) {
    return asking(
        spec.request().with().cpusPerTask((int) cpus),
        less(cpus, spec.request().cpusPerTask()),
        "--cpus-per-task",
        "" + cpus);
  }

  private Change gpus(long count) {
    Request.Gpus old = spec.request().gpus();
    String option =
        switch (old.per()) {
          case NODE -> "--gpus-per-node";
          case TASK -> "--gpus-per-task";
          case JOB -> "--gpus";
        };
    return asking(
        spec.request().with().gpus(new Request.Gpus(old.per(), (int) count, old.type())),
        less(count, old.count()),
        option,
        (old.type().isEmpty() ? "" : old.type() + ":") + count);
  }

  private Change memory(long steps) {
    Request.Memory old = spec.request().memory();
    long mib = old.mib() * steps / MEMORY_STEPS;
    return asking(
        spec.request().withMemory(new Request.Memory(old.per(), mib)).with(),
        less(steps, MEMORY_STEPS),
        old.per() == Request.Memory.Per.CPU ? "--mem-per-cpu" : "--mem",
        mib % 1024 == 0 ? mib / 1024 + "G" : mib + "M");
  }

  private Change asking(RequestBuilder request, double size, String... options) {
    return new Change(Event.Field.REQUEST, spec.withRequest(request.build()), size, options);
  }

  private Change without(String option, RequestBuilder request) {
    return new Change(
        Event.Field.REQUEST,
        spec.withRequest(request.build()),
        List.of(),
        "Without " + option,
        RELAXING);
  }

  private static double less(long value, long present) {
    return 1 - (double) value / present;
  }
}
