package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Qos;
import dev.allot.api.v1.QosOrBuilder;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Converts between Slurm's flags of a QOS and its fields. */
final class QosFlags {
  static final String NO_DECAY = "NoDecay";

  private record Flag(
      String name, Predicate<QosOrBuilder> isSet, BiConsumer<Qos.Builder, Boolean> setter) {}

  private static final List<Flag> ALL =
      List.of(
          new Flag("DenyOnLimit", QosOrBuilder::getDenyOnLimit, Qos.Builder::setDenyOnLimit),
          new Flag(
              "PartitionMaxNodes",
              QosOrBuilder::getOverPartitionMaxNodes,
              Qos.Builder::setOverPartitionMaxNodes),
          new Flag(
              "PartitionMinNodes",
              QosOrBuilder::getOverPartitionMinNodes,
              Qos.Builder::setOverPartitionMinNodes),
          new Flag(
              "OverPartQOS", QosOrBuilder::getOverPartitionQos, Qos.Builder::setOverPartitionQos),
          new Flag(
              "PartitionTimeLimit",
              QosOrBuilder::getOverPartitionMaxTime,
              Qos.Builder::setOverPartitionMaxTime),
          new Flag(
              "RequiresReservation",
              QosOrBuilder::getRequiresReservation,
              Qos.Builder::setRequiresReservation),
          new Flag(
              NO_DECAY,
              qos -> !qos.getBudgetDecays() && (qos.hasBudgetDecays() || qos.hasBudget()),
              (qos, set) -> qos.setBudgetDecays(!set)),
          // Every budget is checked with the usage factor.
          new Flag("UsageFactorSafe", _ -> false, (_, _) -> {}));

  private QosFlags() {}

  /** A new QOS that does what Slurm's does until it is given flags. */
  static Qos.Builder newQos(String name) {
    return Qos.newBuilder().setName(name).setDenyOnLimit(false).setOverAccountLimits(true);
  }

  /** Applies Flags=, Flags+= or Flags-=. */
  static void apply(Qos.Builder qos, KeyValue setting) {
    boolean clears = setting.clears() || setting.value().isEmpty();
    if (clears || (setting.sign().isEmpty() && !setting.value().matches("[-+].*"))) {
      ALL.stream()
          .filter(flag -> flag.isSet.test(qos))
          .forEach(flag -> flag.setter.accept(qos, false));
    }
    for (String item : clears ? List.<String>of() : setting.items()) {
      String name = item.replaceFirst("^[-+]", "");
      ALL.stream()
          .filter(flag -> flag.name.equalsIgnoreCase(name))
          .findFirst()
          .orElseThrow(
              () ->
                  new RefusalException(
                      "the flag "
                          + SyntaxException.quote(name)
                          + " has no meaning in Allot, which has "
                          + ALL.stream().map(Flag::name).collect(Collectors.joining(", "))))
          .setter
          .accept(qos, !(setting.sign() + item).startsWith("-"));
    }
  }

  static String text(Qos qos) {
    return ALL.stream()
        .filter(flag -> flag.isSet.test(qos))
        .map(Flag::name)
        .collect(Collectors.joining(","));
  }
}
