package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.options.Clusters;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.MailEvent;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.SignalSpec;
import dev.allot.slurm.values.Times;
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
  private final ResourceRequest.Builder resources = ResourceRequest.newBuilder();
  private final Map<String, GivenOption> given = new LinkedHashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();

  /** Checks every value, even one that is overridden. Whether it is supported is asked later. */
  OptionSource(List<GivenOption> options) {
    for (GivenOption option : options) {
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

  /** Those of its options that ask for memory. */
  List<GivenOption> memory() {
    return given.isEmpty()
        ? List.of()
        : MEMORY_OPTIONS.stream().flatMap(name -> get(name).stream()).toList();
  }

  void forgetMemory() {
    resources.clearMemory();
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
        Clusters.warning(option.items()).map(option.word()::locate).ifPresent(warnings::add);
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
    QueueOptions.times(given.values(), fields, now);
    SubmitJobRequest stronger = request.build();
    ResourceRequest.Builder size = resources.clone();
    QueueOptions.yieldTo(stronger.getResources(), size);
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
    return unsupported.entrySet().stream()
        .filter(
            entry ->
                !(entry.getKey().equals("constraint") && stronger.getResources().hasConstraint()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private void read(GivenOption option) {
    String value = option.value();
    if (option.name().equals("constraint")) {
      checkConstraint(option);
    }
    if (QueueOptions.read(option, fields, resources)) {
      return;
    }
    switch (SbatchOptions.mainName(option.name())) {
      case "job-name" -> {
        if (value.isEmpty()) {
          fields.clearName();
        } else {
          fields.setName(value);
        }
      }
      case "partition" -> fields.setPartition(nonEmpty(String.join(",", option.items())));
      case "account" -> fields.setAccount(nonEmpty(value).toLowerCase(Locale.ROOT));
      case "mail-type" -> {
        MailEvent.parse(value, _ -> {});
        fields.setMailType(value);
      }
      case "signal" -> {
        SignalSpec.parse(value);
        fields.setSignal(value);
      }
      case "mail-user" -> fields.setMailUser(value);
      case "container-image" ->
          fields.setContainerImage(
              nonEmpty(value.replaceFirst("^docker:(?!//|\\d)(?=.*[:/])", "")));
      case "comment" -> fields.setComment(value);
      case "time" -> fields.setTimeLimit(Times.message(Times.parseLimit(value)));
      case "ntasks" -> resources.setTasks(count(option, 1));
      case "ntasks-per-node" -> resources.setTasksPerNode(count(option, 1));
      case "cpus-per-task" -> resources.setCpusPerTask(count(option, 1));
      case "cpus-per-gpu" -> resources.setCpusPerGpu(count(option, 1));
      case "mincpus" -> resources.setMinCpusPerNode(count(option, 1));
      case "overcommit" -> resources.setOvercommit(true);
      case "oversubscribe" -> resources.setExclusive(false);
      case "mem-per-gpu" -> resources.setMemoryPerGpuMib(Memory.parseMib(value));
      case "input" -> fields.setStdinPath(nonEmpty(value));
      case "mem" -> resources.setMemoryPerNodeMib(Memory.parseMib(value));
      case "mem-per-cpu" -> resources.setMemoryPerCpuMib(Memory.parseMib(value));
      case "gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket" ->
          GpuOptions.parse(option);
      case "exclusive" -> readExclusive(option);
      case "output" -> fields.setStdoutPath(nonEmpty(value));
      case "error" -> fields.setStderrPath(nonEmpty(value));
      case "open-mode" -> fields.setAppendOutput(appends(value));
      case "chdir" -> fields.setWorkDir(nonEmpty(value));
      case "export" -> Export.parse(nonEmpty(value));
      case "requeue", "no-requeue" -> fields.setRequeue(option.name().equals("requeue"));
      case "propagate" -> ResourceLimit.parse(value);
      case "hold" -> fields.setHold(true);
      default -> {
        IgnoredOptionChecks.check(option);
        if (option.option().support() == Option.Support.UNSUPPORTED) {
          refuse(option, "");
        }
      }
    }
  }

  private void checkConstraint(GivenOption option) {
    if (option.value().contains("*")) {
      refuse(option, "with counts");
    } else {
      FeatureSpec.parse(option.value());
    }
  }

  private void readExclusive(GivenOption option) {
    switch (option.value().toLowerCase(Locale.ROOT)) {
      case "", "exclusive", "user", "mcs", "topo" -> resources.setExclusive(true);
      case "oversubscribe" -> resources.setExclusive(false);
      default ->
          throw new SyntaxException(
              quote(option.value()) + " is not a kind of sharing; give no value");
    }
  }

  private void refuse(GivenOption option, String detail) {
    unsupported.put(option.name(), option.label(detail));
  }

  private static boolean appends(String mode) {
    String lower = nonEmpty(mode).toLowerCase(Locale.ROOT);
    if (!"append".startsWith(lower) && !"truncate".startsWith(lower)) {
      throw new SyntaxException(quote(mode) + " is not a mode; use append or truncate");
    }
    return lower.startsWith("a");
  }

  static int count(GivenOption option, int least) {
    try {
      return Counts.parse(option.value(), least);
    } catch (RefusalException e) {
      String quoted = quote(option.value());
      throw new RefusalException(
          "Invalid numeric value \""
              + quoted.substring(1, quoted.length() - 1)
              + "\" for --"
              + option.name()
              + ". Use a whole number from "
              + least
              + " to "
              + Integer.MAX_VALUE);
    }
  }

  static String nonEmpty(String value) {
    if (value.isEmpty()) {
      throw new SyntaxException("the value is empty; give one or leave the option out");
    }
    return value;
  }
}
