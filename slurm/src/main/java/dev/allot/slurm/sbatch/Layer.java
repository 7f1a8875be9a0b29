package dev.allot.slurm.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.MailEvent;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.SignalSpec;
import dev.allot.slurm.values.Times;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The options from one source: the command line, the environment or a script. The last use wins.
 */
final class Layer {
  private static final List<String> GPU_OPTIONS =
      List.of("gres", "gpus", "gpus-per-node", "gpus-per-task");

  private final SubmitJobRequest.Builder fields = SubmitJobRequest.newBuilder();
  private final ResourceRequest.Builder resources = ResourceRequest.newBuilder();
  private final Map<String, GpuRequest> gpus = new LinkedHashMap<>();
  private final Map<String, Given> given = new LinkedHashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();

  /** Checks every value, even one that is overridden. Whether it is supported is asked later. */
  Layer(List<Given> options) {
    for (Given option : options) {
      given.put(option.name(), option);
      unsupported.remove(option.name());
      try {
        read(option);
      } catch (SyntaxException e) {
        throw option.explain(e);
      }
    }
    Given perNode = given.get("mem");
    Given perCpu = given.get("mem-per-cpu");
    if (perNode != null && perCpu != null) {
      throw new RefusalException(
          perNode.label("") + " and " + perCpu.label("") + " are mutually exclusive; remove one");
    }
  }

  Optional<Given> get(String name) {
    return Optional.ofNullable(given.get(name));
  }

  List<String> warnings() {
    return given.values().stream()
        .filter(option -> option.option().support() == Option.Support.IGNORED)
        .map(
            option ->
                option
                    .word()
                    .locate("--" + option.name() + " has no effect: " + option.option().note()))
        .toList();
  }

  /**
   * Sets the fields that the request leaves unset, and names what is asked for but not supported.
   */
  List<String> fill(SubmitJobRequest.Builder request, ZonedDateTime now) {
    QueueOptions.times(given.values(), fields, now);
    Map<String, String> refused = new LinkedHashMap<>(unsupported);
    ResourceRequest set = request.getResources();
    ResourceRequest.Builder merged = resources.clone();
    QueueOptions.yieldTo(set, merged);
    merged.mergeFrom(set);
    if (set.hasConstraint()) {
      refused.remove("constraint");
    }
    if (set.hasGpus()) {
      GPU_OPTIONS.forEach(refused::remove);
    } else if (!gpus.isEmpty()) {
      GpuOptions.agree(gpus.values(), merged.build())
          .ifPresentOrElse(
              merged::setGpus,
              () ->
                  refused.put(
                      "",
                      gpus.keySet().stream()
                          .map(name -> get(name).orElseThrow().label(""))
                          .collect(Collectors.joining(" together with "))));
    }
    if (!merged.build().equals(set)) {
      request.setResources(merged);
    }
    fields
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (!request.hasField(field)) {
                request.setField(field, value);
              }
            });
    return List.copyOf(refused.values());
  }

  private void read(Given option) {
    String value = option.value();
    if (option.name().equals("constraint")) {
      checkConstraint(option);
    }
    if (QueueOptions.read(option, fields, resources)) {
      return;
    }
    switch (option.name()) {
      case "job-name" -> fields.setName(nonEmpty(value));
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
      case "container-image" -> fields.setContainerImage(nonEmpty(value));
      case "comment" -> fields.setComment(value);
      case "time" -> fields.setTimeLimit(Times.message(Times.parseLimit(value)));
      case "ntasks" -> resources.setTasks(Counts.parse(value, 1));
      case "ntasks-per-node", "tasks-per-node" -> resources.setTasksPerNode(Counts.parse(value, 1));
      case "cpus-per-task" -> resources.setCpusPerTask(Counts.parse(value, 1));
      case "mem" -> resources.setMemoryPerNodeMib(Memory.parseMib(value));
      case "mem-per-cpu" -> resources.setMemoryPerCpuMib(Memory.parseMib(value));
      case "gres", "gpus", "gpus-per-node", "gpus-per-task" ->
          GpuOptions.parse(option)
              .ifPresentOrElse(
                  request -> gpus.put(option.name(), request),
                  () -> refuse(option, "for anything but one kind of GPU"));
      case "exclusive" -> readExclusive(option);
      case "output" -> fields.setStdoutPath(nonEmpty(value));
      case "error" -> fields.setStderrPath(nonEmpty(value));
      case "open-mode" -> fields.setAppendOutput(appends(value));
      case "chdir" -> fields.setWorkDir(nonEmpty(value));
      case "export" -> Export.parse(nonEmpty(value));
      case "requeue", "no-requeue" -> fields.setRequeue(option.name().equals("requeue"));
      case "hold" -> fields.setHold(true);
      default -> {
        IdleValues.check(option);
        if (option.option().support() == Option.Support.UNSUPPORTED) {
          refuse(option, "");
        }
      }
    }
  }

  private void checkConstraint(Given option) {
    if (option.value().contains("*")) {
      refuse(option, "with counts");
    } else {
      FeatureSpec.parse(option.value());
    }
  }

  private void readExclusive(Given option) {
    switch (option.value().toLowerCase(Locale.ROOT)) {
      case "", "exclusive" -> resources.setExclusive(true);
      case "user", "mcs", "topo", "oversubscribe" -> refuse(option, "with a value");
      default ->
          throw new SyntaxException(
              quote(option.value()) + " is not a kind of sharing; give no value");
    }
  }

  private void refuse(Given option, String detail) {
    unsupported.put(option.name(), option.label(detail));
  }

  private static boolean appends(String mode) {
    String lower = nonEmpty(mode).toLowerCase(Locale.ROOT);
    if (!"append".startsWith(lower) && !"truncate".startsWith(lower)) {
      throw new SyntaxException(quote(mode) + " is not a mode; use append or truncate");
    }
    return lower.startsWith("a");
  }

  static String nonEmpty(String value) {
    if (value.isEmpty()) {
      throw new SyntaxException("the value is empty; give one or leave the option out");
    }
    return value;
  }
}
