package dev.allot.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableBiMap;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.slurm.values.LimitAmounts;
import java.util.HashMap;
import java.util.Map;

/** Checks the limits of a QOS, an account or a member, and converts them to the engine's. */
public final class LimitMessages {
  private static final int MAX_NAMES = 100;

  private static final Map<String, Limits.Kind> KINDS =
      Map.of(
          "per_job",
          Limits.Kind.PER_JOB,
          "per_node",
          Limits.Kind.PER_NODE,
          "least_per_job",
          Limits.Kind.LEAST_PER_JOB,
          "minutes_per_job",
          Limits.Kind.TIME_PER_JOB,
          "per_user",
          Limits.Kind.PER_USER,
          "per_account",
          Limits.Kind.PER_ACCOUNT,
          "total",
          Limits.Kind.TOTAL,
          "running_minutes",
          Limits.Kind.RUNNING_TIME,
          "budget",
          Limits.Kind.BUDGET);

  /** The API's names that differ from the engine's. */
  private static final ImmutableBiMap<String, String> NAMES =
      ImmutableBiMap.of(
          LimitAmounts.CPUS,
          Resources.CPU,
          LimitAmounts.MEMORY,
          Resources.MEMORY,
          LimitAmounts.GPUS,
          Resources.GPU,
          LimitAmounts.RUNNING,
          Limits.RUNNING,
          LimitAmounts.SUBMITTED,
          Limits.SUBMITTED);

  private LimitMessages() {}

  /**
   * Checks every set of limits in a QOS or in terms, and copies it in its plainest form. The prefix
   * ends in a dot.
   */
  public static void copyChecked(String prefix, Message given, Message.Builder target) {
    for (FieldDescriptor field : LimitAmounts.fieldsOf(given)) {
      String place = prefix + field.getJsonName();
      dev.allot.api.v1.Limits limits = (dev.allot.api.v1.Limits) given.getField(field);
      Map<String, Long> stated = LimitAmounts.of(limits.toBuilder().clearZero().build());
      for (String name : limits.getZeroList()) {
        if (!LimitAmounts.isName(name)) {
          throw ApiErrors.invalid(
              place + ".zero",
              ApiErrors.quote(name) + " is unknown. Use " + LimitAmounts.NAMES + ".");
        } else if (stated.containsKey(name)) {
          throw ApiErrors.invalid(
              place + ".zero",
              "names %s, which also has a limit above zero. Remove one of them.".formatted(name));
        }
      }
      Map<String, Long> amounts = LimitAmounts.of(limits);
      Ranges.atMost(place, amounts.size(), MAX_NAMES + NAMES.size());
      amounts.forEach(
          (name, amount) -> {
            Splitter.on(':').split(name).forEach(part -> Names.name(place, part));
            Ranges.within(
                place + "." + name.replace(LimitAmounts.GPU_TYPE, "gpuTypes."),
                amount,
                Ranges.MAX_AMOUNT);
          });
      Limits.Kind kind = kindOf(field);
      boolean countsJobs = kind.isShared() && !kind.isOfTime();
      if (!countsJobs
          && (amounts.containsKey(LimitAmounts.SUBMITTED)
              || (!kind.isOfTime() && amounts.containsKey(LimitAmounts.RUNNING)))) {
        throw ApiErrors.invalid(place, "takes no count of jobs. Set that in perUser or total.");
      }
      LimitAmounts.put(target, field, amounts);
    }
  }

  /** Converts without checking. */
  public static Limits read(Message holder) {
    Limits all = Limits.NONE;
    for (FieldDescriptor field : LimitAmounts.fieldsOf(holder)) {
      Limits.Kind kind = kindOf(field);
      Map<String, Long> amounts = new HashMap<>();
      LimitAmounts.of(holder, field)
          .forEach(
              (name, amount) ->
                  amounts.put(
                      requireNonNullElse(NAMES.get(name), name),
                      kind.isOfTime() ? amount * 60 : amount));
      all = all.with(kind, amounts);
    }
    return all;
  }

  /** The API's name for one of the engine's resources. */
  public static String nameOf(String resource) {
    return requireNonNullElse(NAMES.inverse().get(resource), resource);
  }

  private static Limits.Kind kindOf(FieldDescriptor field) {
    return requireNonNull(KINDS.get(field.getName()));
  }
}
