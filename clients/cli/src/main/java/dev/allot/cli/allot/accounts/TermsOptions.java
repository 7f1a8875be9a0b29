package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.Terms;
import dev.allot.cli.allot.output.SettingText;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that set an account's or a member's shares, QOS and limits. */
final class TermsOptions {
  @Option(
      names = "--shares",
      paramLabel = "N|parent",
      description = "Its weight among its siblings where no award decides.")
  @Nullable String shares;

  @Option(names = "--qos", paramLabel = "NAMES", description = "The QOS that its jobs may have.")
  @Nullable String qos;

  @Option(
      names = "--default-qos",
      paramLabel = "NAME",
      description = "The QOS of a job that names none.")
  @Nullable String defaultQos;

  @Option(names = "--max-time", paramLabel = "TIME", description = "The longest limit of a job.")
  @Nullable String maxTime;

  @Option(
      names = "--per-job",
      paramLabel = "LIMITS",
      description =
          "Such as cpus=64,memory=256G,gpus=4,gpu:a100=2,nodes=2. The others stay, cpus= lifts one, and cpus=0 allows none.")
  @Nullable String perJob;

  @Option(
      names = "--per-user",
      paramLabel = "LIMITS",
      description = "The same for each member, and runningJobs=N,submittedJobs=N.")
  @Nullable String perUser;

  @Option(
      names = "--total",
      paramLabel = "LIMITS",
      description = "The same for it and all below it together.")
  @Nullable String total;

  @Option(
      names = "--per-node",
      paramLabel = "LIMITS",
      description = "The same for each node of a job.")
  @Nullable String perNode;

  @Option(
      names = "--budget",
      paramLabel = "LIMITS",
      description =
          "What it and all below it may ever use, in minutes, such as cpus=60000,gpus=600.")
  @Nullable String budget;

  @Option(
      names = "--budget-decays",
      negatable = true,
      description = "Whether what was spent of the budget fades.")
  @Nullable Boolean budgetDecays;

  @Option(
      names = "--minutes-per-job",
      paramLabel = "LIMITS",
      description = "What one job holds, times its time limit in minutes.")
  @Nullable String minutesPerJob;

  @Option(
      names = "--running-minutes",
      paramLabel = "LIMITS",
      description = "What all running jobs hold, times the minutes that they have left.")
  @Nullable String runningMinutes;

  /** The present terms are read only if some limits are to change and the others to stay. */
  void apply(Terms.Builder terms, ChangedFields changedFields, Supplier<Terms> present) {
    changedFields
        .text(
            "terms.shares",
            shares,
            text -> {
              if (text.equalsIgnoreCase("parent")) {
                terms.setSharesFromParent(true);
              } else {
                terms.setShares(KeyValueList.whole(text));
              }
            })
        .along("terms.shares_from_parent", shares)
        .text("terms.qos", qos, names -> terms.addAllQos(JobSelection.split(List.of(names))))
        .text("terms.default_qos", defaultQos, terms::setDefaultQos)
        .limit("terms.max_time", "".equals(maxTime) ? "0" : maxTime, terms::setMaxTime)
        .text(
            "terms.per_job",
            perJob,
            text -> terms.setPerJob(KeyValueList.limits(text, present.get().getPerJob())))
        .text(
            "terms.per_user",
            perUser,
            text -> terms.setPerUser(KeyValueList.limits(text, present.get().getPerUser())))
        .text(
            "terms.total",
            total,
            text -> terms.setTotal(KeyValueList.limits(text, present.get().getTotal())))
        .text(
            "terms.per_node",
            perNode,
            text -> terms.setPerNode(KeyValueList.limits(text, present.get().getPerNode())))
        .text(
            "terms.budget",
            budget,
            text -> terms.setBudget(KeyValueList.limits(text, present.get().getBudget())))
        .text(
            "terms.minutes_per_job",
            minutesPerJob,
            text ->
                terms.setMinutesPerJob(KeyValueList.limits(text, present.get().getMinutesPerJob())))
        .text(
            "terms.running_minutes",
            runningMinutes,
            text ->
                terms.setRunningMinutes(
                    KeyValueList.limits(text, present.get().getRunningMinutes())))
        .set("terms.budget_decays", budgetDecays, terms::setBudgetDecays);
  }

  static Object shares(Terms terms) {
    if (terms.getSharesFromParent()) {
      return "parent";
    }
    return terms.hasShares() ? terms.getShares() : 1;
  }

  /** Describes all of the terms except the shares. */
  static String describe(Terms terms) {
    Stream<String> plain =
        Stream.of(
                labelled("QOS", String.join(",", terms.getQosList())),
                labelled("default QOS", terms.getDefaultQos()),
                labelled(
                    "max time",
                    terms.hasMaxTime() ? TimeSpans.compact(terms.getMaxTime().getSeconds()) : ""))
            .flatMap(Optional::stream);
    return Stream.concat(plain, SettingText.limitsOf(terms).stream())
        .collect(Collectors.joining("; "));
  }

  private static Optional<String> labelled(String label, String value) {
    return value.isEmpty() ? Optional.empty() : Optional.of(label + " " + value);
  }
}
