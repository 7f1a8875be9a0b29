package dev.allot.slurm.commands.scontrol;

import static dev.allot.slurm.options.GivenOption.items;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.NodeRange;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Turns the words of "scontrol update" and "scontrol create" into the API's messages. */
public final class UpdateParser {
  private UpdateParser() {}

  /** The supplier gives the job as it is, and is asked only for a limit that begins with + or -. */
  public static Job job(String id, Assignments words, Supplier<Job> present, ZonedDateTime now) {
    Job.Builder job = Job.newBuilder().setId(id);
    ResourceRequest.Builder asked = job.getResourcesBuilder();
    Consumer<String> begin =
        text -> job.setBeginTime(DateTimes.timestamp(DateTimes.parseAhead(text, now)));
    words
        .set("TimeL|imit", "time_limit", text -> limit(text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeLimit+",
            "time_limit",
            text -> limit("+" + text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeLimit-",
            "time_limit",
            text -> limit("-" + text, present).ifPresent(job::setTimeLimit))
        .set(
            "TimeM|in",
            "min_time",
            text -> job.setMinTime(TimeSpans.message(TimeSpans.parseLimit(text))))
        .set("JobN|ame", "name", job::setName)
        .set("Na|me", "name", job::setName)
        .set("Com|ment", "comment", job::setComment)
        .set("Pa|rtition", "partition", job::setPartition)
        .set("Acc|ount", "account", job::setAccount)
        .set("Q|OS", "qos", job::setQos)
        .set("Res|ervationName", "reservation", job::setReservation)
        .set("Dep|endency", "dependency", job::setDependency)
        .set(
            "Ni|ce",
            "nice",
            text ->
                job.setNice(
                    text.startsWith("-")
                        ? -Counts.parse(text.substring(1), 0)
                        : Counts.parse(text, 0)))
        .set("St|artTime", "begin_time", begin)
        .set("El|igibleTime", "begin_time", begin)
        .set(
            "Dea|dline",
            "deadline",
            text -> job.setDeadline(DateTimes.timestamp(DateTimes.parseAhead(text, now))))
        .set(
            "ArrayTaskT|hrottle",
            "array.throttle",
            text -> job.getArrayBuilder().setThrottle(Counts.parse(text, 0)))
        .set(
            "NumN|odes",
            "resources.nodes resources.max_nodes",
            text -> NodeRange.parse(text).setOn(asked))
        .set("NumT|asks", "resources.tasks", text -> asked.setTasks(Counts.parse(text, 1)))
        .set(
            "Ta|sksPerNode",
            "resources.tasks_per_node",
            text -> asked.setTasksPerNode(Counts.parse(text, 1)))
        .set(
            "CPUsPerT|ask",
            "resources.cpus_per_task",
            text -> asked.setCpusPerTask(Counts.parse(text, 1)))
        .set(
            "MinMemoryN|ode",
            "resources.memory_per_node_mib",
            text -> asked.setMemoryPerNodeMib(Memory.parseMib(text)))
        .set(
            "MinMemoryC|PU",
            "resources.memory_per_cpu_mib",
            text -> asked.setMemoryPerCpuMib(Memory.parseMib(text)))
        .set("F|eatures", "resources.constraint", unlessEmpty(asked::setConstraint))
        .set("ReqNodeL|ist", "resources.node_list", unlessEmpty(asked::setNodeList))
        .set("Exc|NodeList", "resources.excluded_nodes", unlessEmpty(asked::setExcludedNodes))
        .set(
            "L|icenses",
            "resources.licences",
            unlessEmpty(text -> asked.putAllLicences(Licences.parse(text))));
    return job.build();
  }

  public static Node node(Assignments words) {
    Node.Builder node = Node.newBuilder();
    Consumer<String> features = text -> node.clearFeatures().addAllFeatures(items(text));
    words
        .set("Av|ailableFeatures", "features", features)
        .set("F|eatures", "features", features)
        .set("W|eight", "weight", text -> node.setWeight(Counts.parse(text, 0)));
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
        .set("AllowQ|os", "allowed_qos", text -> partition.addAllAllowedQos(unlessAll(text)));
    return partition.build();
  }

  /** The supplier gives the start that an end time counts from, if the words have none. */
  public static Reservation reservation(
      String name, Assignments words, Supplier<Timestamp> start, ZonedDateTime now) {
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
                                    : start.get())
                                .getSeconds()))
        .set(
            "U|sers",
            "access.users",
            text -> reservation.getAccessBuilder().addAllUsers(items(text)))
        .set(
            "A|ccounts",
            "access.accounts",
            text -> reservation.getAccessBuilder().addAllAccounts(items(text)))
        .set(
            "Fl|ags",
            "maintenance repeat time_zone",
            text -> items(text).forEach(flag -> flag(flag, reservation, now)));
    return reservation.build();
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
          "OVERLAP" -> {} // Every reservation may cover running jobs, and other reservations.
      default ->
          throw new SyntaxException(
              "Invalid reservation flag: "
                  + Printable.line(flag)
                  + "; use MAINT, DAILY, WEEKLY, WEEKDAY, WEEKEND, IGNORE_JOBS or OVERLAP");
    }
  }

  private static Optional<com.google.protobuf.Duration> limit(String text, Supplier<Job> present) {
    if (text.equals("-1") || !text.matches("[-+].*")) {
      return limit(text);
    }
    Job job = present.get();
    long change = TimeSpans.parseLimit(text.substring(1)).toSeconds();
    long seconds = job.getTimeLimit().getSeconds() + (text.startsWith("+") ? change : -change);
    if (!job.hasTimeLimit() || seconds <= 0) {
      throw new SyntaxException(
          "Invalid TimeLimit value: the job has no limit, or would have no time left; give the limit itself");
    }
    return Optional.of(TimeSpans.message(Duration.ofSeconds(seconds)));
  }

  private static Optional<com.google.protobuf.Duration> limit(String text) {
    return Optional.of(TimeSpans.parseLimit(text))
        .filter(Duration::isPositive)
        .map(TimeSpans::message);
  }

  private static boolean choice(String text, String yes, String no) {
    if (!text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
      throw new SyntaxException(
          "Invalid input: " + Printable.line(text) + "; use " + yes + " or " + no);
    }
    return text.equalsIgnoreCase(yes);
  }

  private static Consumer<String> unlessEmpty(Consumer<String> setter) {
    return text -> Optional.of(text).filter(given -> !given.isEmpty()).ifPresent(setter);
  }

  private static List<String> unlessAll(String text) {
    return text.equalsIgnoreCase("ALL") ? List.of() : items(text);
  }
}
