package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.FeatureSpec;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The options from one source: the command line, the environment or a script. The last use wins.
 */
final class OptionSource {
  private static final List<String> MEMORY_OPTIONS = List.of("mem", "mem-per-cpu", "mem-per-gpu");

  private final SubmitJobRequest.Builder fields = SubmitJobRequest.newBuilder();

  private final Map<String, GivenOption> given = new LinkedHashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();

  /** Checks every value, even one that is overridden. Whether it is supported is asked later. */
  OptionSource(List<GivenOption> options) {
    for (GivenOption option : TresPerTask.expand(options)) {
      given.put(SbatchOptions.mainName(option.name()), option);
      unsupported.remove(option.name());
      try {
        read(option);
      } catch (SyntaxException e) {
        throw explain(option, e);
      }
    }
    requireOneMemory(memory());
    GivenOption perTask = given.get("cpus-per-task");
    GivenOption perGpu = given.get("cpus-per-gpu");
    if (perTask != null && perGpu != null) {
      throw new RefusalException(
          perGpu.label("") + " is mutually exclusive with " + perTask.label("") + "; remove one",
          RejectionWords.GRES);
    }
  }

  private static SyntaxException explain(GivenOption option, SyntaxException cause) {
    SyntaxException placed = option.explain(cause);
    String verdict =
        cause instanceof RefusalException refusal && !refusal.verdict().isEmpty()
            ? refusal.verdict()
            : RejectionWords.ofOption(option.name());
    return verdict.isEmpty()
        ? placed
        : new RefusalException(String.valueOf(placed.getMessage()), verdict);
  }

  /** Those of its options that hold for later components too. */
  OptionSource carried() {
    return new OptionSource(given.values().stream().filter(Components::isCarried).toList());
  }

  /** Those of its options that ask for memory. */
  List<GivenOption> memory() {
    return given.isEmpty()
        ? List.of()
        : MEMORY_OPTIONS.stream().flatMap(name -> get(name).stream()).toList();
  }

  void forgetMemory() {
    fields.getResourcesBuilder().clearMemory();
  }

  static void requireOneMemory(List<GivenOption> options) {
    for (GivenOption other : options) {
      if (!other.name().equals(options.getFirst().name())) {
        throw new RefusalException(
            "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive. Remove "
                + options.getFirst().label("")
                + " or "
                + other.label(""));
      }
    }
  }

  Optional<GivenOption> get(String name) {
    return Optional.ofNullable(given.get(name));
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (GivenOption option : given.values()) {
      String name = SbatchOptions.mainName(option.name());
      if (option.option().support() == Option.Support.IGNORED) {
        warnings.add(
            option.word().locate("--" + name + " has no effect: " + option.option().note()));
      } else if (name.equals("clusters")) {
        ThisCluster.warning(option.items()).map(option.word()::locate).ifPresent(warnings::add);
      } else if (name.equals("exclusive")
          && List.of("user", "mcs", "topo").contains(option.value().toLowerCase(Locale.ROOT))) {
        warnings.add(
            option
                .word()
                .locate(
                    "--exclusive=" + option.value() + " takes whole nodes, as --exclusive does"));
      }
    }
    return warnings;
  }

  /**
   * Sets the fields that the request leaves unset, and names what is asked for but not supported.
   */
  List<String> fill(SubmitJobRequest.Builder request, ZonedDateTime now) {
    if (given.isEmpty()) {
      return List.of();
    }
    times(now);
    SubmitJobRequest stronger = request.build();
    ResourceRequest.Builder size = fields.getResources().toBuilder();
    yieldTo(stronger.getResources(), size);
    SubmitJobRequest.Builder weaker = fields.clone().setResources(size);
    // Merging would mix the seconds of one time with the nanoseconds of another.
    if (stronger.hasTimeLimit()) {
      weaker.clearTimeLimit();
    }
    if (stronger.hasMinTime()) {
      weaker.clearMinTime();
    }
    if (stronger.hasBeginTime()) {
      weaker.clearBeginTime();
    }
    if (stronger.hasDeadline()) {
      weaker.clearDeadline();
    }
    request.clear().mergeFrom(weaker.build()).mergeFrom(stronger);
    return List.copyOf(unsupported.values());
  }

  private void read(GivenOption option) {
    if (option.name().equals("constraint")) {
      FeatureSpec.parse(option.value());
    }
    SbatchOptions.read(option, fields);
    if (option.option().support() == Option.Support.UNSUPPORTED) {
      unsupported.put(option.name(), option.label(""));
    }
  }

  /** Sets the begin time and the deadline, whose values mean nothing without the time of day. */
  private void times(ZonedDateTime now) {
    for (GivenOption option : given.values()) {
      try {
        switch (option.name()) {
          case "begin" -> fields.setBeginTime(moment(option, now));
          case "deadline" -> fields.setDeadline(moment(option, now));
          default -> {}
        }
      } catch (SyntaxException e) {
        throw option.explain(e);
      }
    }
  }

  /** Leaves out what would otherwise be mixed into a stronger source's value of the same option. */
  private static void yieldTo(ResourceRequest stronger, ResourceRequest.Builder weaker) {
    if (stronger.hasNodes()) {
      weaker.clearMaxNodes();
    }
    if (stronger.hasCpusPerTask()) {
      weaker.clearCpusPerGpu();
    }
    if (stronger.hasCpusPerGpu()) {
      weaker.clearCpusPerTask();
    }
    if (stronger.getLicencesCount() > 0) {
      weaker.clearLicences();
    }
    if (stronger.hasSwitchWait() || (stronger.hasSwitches() && weaker.hasSwitches())) {
      weaker.clearSwitchWait();
    }
  }

  private static com.google.protobuf.Timestamp moment(GivenOption option, ZonedDateTime now) {
    return DateTimes.timestamp(DateTimes.parseAhead(option.value(), now));
  }
}
