package dev.allot.slurm.commands.scontrol;

import static dev.allot.slurm.options.GivenOption.items;

import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Turns the words of "scontrol update" and "scontrol create" into nodes, partitions and
 * reservations.
 */
public final class UpdateParser {
  private UpdateParser() {}

  public static Node node(Assignments words) {
    Node.Builder node = Node.newBuilder();
    Consumer<String> features = text -> node.clearFeatures().addAllFeatures(items(text));
    words
        .set("Av|ailableFeatures", "features", features)
        .set("F|eatures", "features", features)
        .set("W|eight", "weight", text -> node.setWeight(Counts.parse(text, 0)))
        .ignore("all of AvailableFeatures are always active", "Ac|tiveFeatures")
        .set("Co|mment", "comment", node::setComment)
        .set(
            "Gr|es",
            "generic_resources",
            text ->
                GenericResources.parse(text)
                    .forEach(
                        (key, amount) -> {
                          if (GenericResources.isGpu(key)) {
                            words
                                .warnings()
                                .add(
                                    "the GPUs in Gres have no effect: the node's agent reports them");
                          } else if (amount > 0) {
                            node.putGenericResources(key, amount);
                          }
                        }))
        .ignore("tasks are not bound to hardware", "CpuB|ind")
        .ignore("each agent says where it is", "NodeA|ddr", "NodeH|ostname");
    return node.build();
  }

  public static Partition partition(String name, Assignments words) {
    Partition.Builder partition = Partition.newBuilder().setName(name);
    words
        .set("Nodes", "nodes", partition::setNodes)
        .set("Default", "is_default", text -> partition.setIsDefault(choice(text, "YES", "NO")))
        .set("St|ate", "paused", text -> partition.setPaused(choice(text, "DOWN", "UP")))
        .set("MaxT|ime", "max_time", text -> limit(text).ifPresent(partition::setMaxTime))
        .set(
            "DefaultT|ime",
            "default_time",
            text -> limit(text).ifPresent(partition::setDefaultTime))
        .set(
            "MaxN|odes",
            "max_nodes",
            text ->
                partition.setMaxNodes(
                    text.matches("(?i)unlimited|infinite") ? 0 : Counts.parse(text, 1)))
        .set(
            "DefMemPerCPU",
            "default_memory_per_cpu_mib",
            text -> partition.setDefaultMemoryPerCpuMib(Memory.parseMib(text)))
        .set(
            "PriorityT|ier",
            "rank.tier",
            text -> partition.getRankBuilder().setTier(Counts.parse(text, 0)))
        .set(
            "PriorityJ|obFactor",
            "rank.priority",
            text -> partition.getRankBuilder().setPriority(Counts.parse(text, 0)))
        .set(
            "AllowA|ccounts",
            "access.accounts",
            text -> partition.getAccessBuilder().addAllAccounts(unlessAll(text)))
        .set(
            "DenyA|ccounts",
            "access.denied_accounts",
            text -> partition.getAccessBuilder().addAllDeniedAccounts(items(text)))
        .set("AllowQ|os", "allowed_qos", text -> partition.addAllAllowedQos(unlessAll(text)))
        .set(
            "Priority",
            "rank.tier rank.priority",
            text ->
                partition
                    .getRankBuilder()
                    .setTier(Counts.parse(text, 0))
                    .setPriority(Counts.parse(text, 0)))
        .set(
            "Gr|aceTime",
            "rank.grace_time",
            text ->
                partition
                    .getRankBuilder()
                    .setGraceTime(TimeSpans.message(Duration.ofSeconds(Counts.parse(text, 0)))))
        .set(
            "Pre|emptMode",
            "rank.preemption",
            text -> partition.getRankBuilder().setPreemption(preemption(text)))
        .ignore("tasks are not bound to hardware", "CpuB|ind");
    return partition.build();
  }

  /**
   * The supplier gives the reservation as it is, and is asked only where a new value depends on it.
   */
  public static Reservation reservation(
      String name, Assignments words, Supplier<Reservation> present, ZonedDateTime now) {
    Reservation.Builder reservation = Reservation.newBuilder().setName(name);
    words
        .set("Nodes", "nodes", reservation::setNodes)
        .set(
            "St|artTime",
            "start_time",
            text -> reservation.setStartTime(DateTimes.timestamp(DateTimes.parseAhead(text, now))))
        .set(
            "Du|ration",
            "duration",
            text ->
                reservation.setDuration(
                    limit(text).orElse(TimeSpans.message(Duration.ofDays(365)))))
        .set(
            "En|dTime",
            "duration",
            text ->
                reservation
                    .getDurationBuilder()
                    .setSeconds(
                        DateTimes.parseAhead(text, now).toEpochSecond()
                            - (reservation.hasStartTime()
                                    ? reservation.getStartTime()
                                    : present.get().getStartTime())
                                .getSeconds()))
        .set(
            "Fl|ags",
            "maintenance repeat time_zone",
            text -> items(text).forEach(flag -> flag(flag, reservation, now)));
    list(
        words,
        "U|sers",
        "access.users",
        () -> present.get().getAccess().getUsersList(),
        names -> reservation.getAccessBuilder().addAllUsers(names));
    list(
        words,
        "A|ccounts",
        "access.accounts",
        () -> present.get().getAccess().getAccountsList(),
        names -> reservation.getAccessBuilder().addAllAccounts(names));
    return reservation.build();
  }

  private static Preemption preemption(String text) {
    return switch (text.toUpperCase(Locale.ROOT)) {
      case "OFF" -> Preemption.PREEMPTION_UNSPECIFIED;
      case "CANCEL" -> Preemption.PREEMPTION_CANCEL;
      case "REQUEUE" -> Preemption.PREEMPTION_REQUEUE;
      case "SUSPEND" -> Preemption.PREEMPTION_SUSPEND;
      default ->
          throw new SyntaxException(
              "Invalid input: PreemptMode="
                  + Printable.line(text)
                  + "; use OFF, CANCEL, REQUEUE or SUSPEND");
    };
  }

  /** Takes a list that may be given whole, or as what to add (KEY+=) or to remove (KEY-=). */
  private static void list(
      Assignments words,
      String key,
      String field,
      Supplier<List<String>> present,
      Consumer<List<String>> setter) {
    String whole = key.replace("|", "");
    words
        .set(
            key,
            field,
            text -> {
              if (items(text).stream().anyMatch(item -> item.startsWith("-"))) {
                throw new SyntaxException(
                    "Invalid input: "
                        + Printable.line(text)
                        + "; list those who may use it, and not those who may not");
              }
              setter.accept(items(text));
            })
        .set(
            whole + "+",
            field,
            text ->
                setter.accept(
                    Stream.concat(present.get().stream(), items(text).stream())
                        .distinct()
                        .toList()))
        .set(
            whole + "-",
            field,
            text ->
                setter.accept(
                    present.get().stream().filter(item -> !items(text).contains(item)).toList()));
  }

  private static void flag(String flag, Reservation.Builder reservation, ZonedDateTime now) {
    String upper = flag.toUpperCase(Locale.ROOT);
    switch (upper) {
      case "MAINT" -> reservation.setMaintenance(true);
      case "DAILY", "WEEKLY" ->
          reservation
              .setRepeat(Repeat.valueOf("REPEAT_" + upper))
              .setTimeZone(now.getZone().getId());
      case "WEEKDAY", "WEEKEND" ->
          reservation
              .setRepeat(Repeat.valueOf("REPEAT_" + upper + "S"))
              .setTimeZone(now.getZone().getId());
      case "IGNORE_JOBS",
          "OVERLAP",
          "SPEC_NODES",
          "STATIC_ALLOC" -> {} // Every reservation is like that.
      default ->
          throw new SyntaxException(
              "Invalid reservation flag: "
                  + Printable.line(flag)
                  + "; use MAINT, DAILY, WEEKLY, WEEKDAY, WEEKEND, IGNORE_JOBS or OVERLAP");
    }
  }

  static Optional<com.google.protobuf.Duration> limit(String text) {
    return Optional.of(TimeSpans.parseLimit(text))
        .filter(Duration::isPositive)
        .map(TimeSpans::message);
  }

  static boolean choice(String text, String yes, String no) {
    if (!text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
      throw new SyntaxException(
          "Invalid input: " + Printable.line(text) + "; use " + yes + " or " + no);
    }
    return text.equalsIgnoreCase(yes);
  }

  private static List<String> unlessAll(String text) {
    return text.equalsIgnoreCase("ALL") ? List.of() : items(text);
  }
}
