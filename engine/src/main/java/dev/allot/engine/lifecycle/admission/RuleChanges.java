package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.model.jobs.JobSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Says in words what a submission rule has changed in a job. */
final class RuleChanges {
  private static final List<Map.Entry<String, Function<JobSpec, Object>>> FIELDS =
      List.of(
          Map.entry("partition", spec -> String.join(",", spec.partitions())),
          Map.entry("qos", JobSpec::qos),
          Map.entry("account", JobSpec::account),
          Map.entry("reservation", JobSpec::reservation),
          Map.entry(
              "timeLimit",
              spec ->
                  spec.limitSeconds() == JobSpec.NO_LIMIT
                      ? "unlimited"
                      : String.format(
                          Locale.ROOT,
                          "%d:%02d:%02d",
                          spec.limitSeconds() / 3600,
                          spec.limitSeconds() / 60 % 60,
                          spec.limitSeconds() % 60)),
          Map.entry("nice", JobSpec::nice),
          Map.entry("comment", JobSpec::comment),
          Map.entry("requeue", spec -> spec.requeue().name().toLowerCase(Locale.ROOT)),
          Map.entry("constraint", spec -> spec.request().constraints().features().text()),
          Map.entry(
              "excludedNodes", spec -> spec.request().constraints().excluded().size() + " nodes"),
          Map.entry("exclusive", spec -> spec.request().exclusive()),
          Map.entry("gpuType", spec -> spec.request().gpus().type()),
          Map.entry(
              "gpus",
              spec ->
                  spec.request().gpus().count()
                      + " for each "
                      + spec.request().gpus().per().name().toLowerCase(Locale.ROOT)),
          Map.entry("cpusPerTask", spec -> spec.request().cpusPerTask()),
          Map.entry("cpusPerGpu", spec -> spec.request().cpus().perGpu()),
          Map.entry(
              "memory",
              spec ->
                  spec.request().memory().mib()
                      + " MiB for each "
                      + spec.request().memory().per().name().replace("NODE", "node")),
          Map.entry("licences", spec -> spec.request().licences().toString()));

  private RuleChanges() {}

  /** Each as "partition to short". */
  static List<String> between(JobSpec before, JobSpec after) {
    return before.equals(after)
        ? List.of()
        : FIELDS.stream()
            .filter(field -> !field.getValue().apply(before).equals(field.getValue().apply(after)))
            .map(
                field -> {
                  String value = field.getValue().apply(after).toString();
                  return field.getKey() + " to " + (value.isEmpty() ? "nothing" : value);
                })
            .toList();
  }
}
