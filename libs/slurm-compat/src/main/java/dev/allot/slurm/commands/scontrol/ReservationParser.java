package dev.allot.slurm.commands.scontrol;

import static dev.allot.slurm.options.GivenOption.items;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.allot.api.v1.AccessList;
import dev.allot.api.v1.NodeChoice;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns the words of "scontrol create reservation" and "scontrol update" into a reservation. */
public final class ReservationParser {
  private final Assignments words;
  private final Supplier<Reservation> present;
  private final ZonedDateTime now;
  private final Reservation.Builder reservation;
  private boolean chooses;

  private ReservationParser(
      String name, Assignments words, Supplier<Reservation> present, ZonedDateTime now) {
    this.words = words;
    this.present = Suppliers.memoize(present::get)::get;
    this.now = now;
    reservation = Reservation.newBuilder().setName(name);
  }

  /**
   * The supplier gives the reservation as it is, and is asked only where a new value depends on it.
   */
  public static Reservation parse(
      String name, Assignments words, Supplier<Reservation> present, ZonedDateTime now) {
    ReservationParser parser = new ReservationParser(name, words, present, now);
    parser.times();
    parser.nodes();
    parser.access();
    parser.flags();
    return parser.reservation.build();
  }

  private void times() {
    words
        .set(
            "St|artTime",
            "start_time",
            text -> reservation.setStartTime(DateTimes.timestamp(DateTimes.parseAhead(text, now))))
        .set(
            "Du|ration",
            "duration",
            text ->
                reservation.setDuration(
                    UpdateParser.limit(text).orElse(TimeSpans.message(Duration.ofDays(365)))))
        .set("Duration+", "duration", text -> lengthen(TimeSpans.parse(text)))
        .set("Duration-", "duration", text -> lengthen(TimeSpans.parse(text).negated()))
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
                                .getSeconds()));
  }

  private void lengthen(Duration more) {
    reservation
        .getDurationBuilder()
        .setSeconds(present.get().getDuration().getSeconds() + more.toSeconds());
  }

  private void nodes() {
    String chosen = "choice";
    words
        .set("NodeCn|t", chosen, text -> choice().clearCpus().setNodes(Counts.parse(text, 1)))
        .set("NodeCo|unt", chosen, text -> choice().clearCpus().setNodes(Counts.parse(text, 1)))
        .set("CoreC|nt", chosen, text -> choice().clearNodes().setCpus(Counts.parse(text, 1)))
        .set("Pa|rtitionName", chosen, text -> choice().setPartition(text))
        .set("Fe|atures", chosen, text -> choice().setFeatures(text))
        .set(
            "L|icenses",
            "licences",
            text -> reservation.putAllLicences(text.isEmpty() ? Map.of() : Licences.parse(text)));
    words.take("TRES").stream().flatMap(text -> items(text).stream()).forEach(this::tres);
    if (chooses) {
      words.set("Nodes", chosen, text -> choice().setAmong(text));
    } else {
      String named = "nodes cpus choice";
      words
          .set("Nodes", named, reservation::setNodes)
          .set(
              "Nodes+",
              named,
              text -> setNodes(Stream.concat(presentNodes(), HostList.expand(text).stream())))
          .set(
              "Nodes-",
              named,
              text ->
                  setNodes(
                      presentNodes()
                          .filter(Predicate.not(Set.copyOf(HostList.expand(text))::contains))));
    }
  }

  private void tres(String item) {
    String name = item.substring(0, Math.max(0, item.indexOf('='))).toLowerCase(Locale.ROOT);
    if (!name.matches("cpu|node|license/.+")) {
      throw new SyntaxException(
          "Invalid input: TRES=" + Printable.line(item) + "; use cpu=, node= or license/NAME=");
    }
    int count = Counts.parse(item.substring(name.length() + 1), 1);
    switch (name) {
      case "cpu" -> choice().clearNodes().setCpus(count);
      case "node" -> choice().clearCpus().setNodes(count);
      default -> reservation.putLicences(name.substring("license/".length()), count);
    }
    words.changes(name.contains("/") ? "licences" : "choice");
  }

  private NodeChoice.Builder choice() {
    if (!chooses) {
      chooses = true;
      reservation.setChoice(present.get().getChoice());
    }
    return reservation.getChoiceBuilder();
  }

  private Stream<String> presentNodes() {
    String nodes = present.get().getNodes();
    if (nodes.equalsIgnoreCase("ALL")) {
      throw new SyntaxException("the reservation has ALL nodes; give the whole list with Nodes=");
    }
    return nodes.isEmpty() ? Stream.empty() : HostList.expand(nodes).stream();
  }

  private void setNodes(Stream<String> names) {
    List<String> nodes = names.distinct().sorted(HostList.ORDER).toList();
    reservation
        .setNodes(HostList.compress(nodes))
        .putAllCpus(Maps.filterKeys(present.get().getCpusMap(), Set.copyOf(nodes)::contains));
  }

  private void access() {
    list("U|sers", "access.users", AccessList::getUsersList, AccessList.Builder::addAllUsers);
    list(
        "A|ccounts",
        "access.accounts",
        AccessList::getAccountsList,
        AccessList.Builder::addAllAccounts);
    list("G|roups", "access.groups", AccessList::getGroupsList, AccessList.Builder::addAllGroups);
  }

  /** Takes a list that may be given whole, or as what to add (KEY+=) or to remove (KEY-=). */
  private void list(
      String key,
      String field,
      Function<AccessList, List<String>> getter,
      BiConsumer<AccessList.Builder, List<String>> setter) {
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
              setter.accept(reservation.getAccessBuilder(), items(text));
            })
        .set(
            whole + "+",
            field,
            text ->
                setter.accept(
                    reservation.getAccessBuilder(),
                    Stream.concat(
                            getter.apply(present.get().getAccess()).stream(), items(text).stream())
                        .distinct()
                        .toList()))
        .set(
            whole + "-",
            field,
            text ->
                setter.accept(
                    reservation.getAccessBuilder(),
                    getter.apply(present.get().getAccess()).stream()
                        .filter(item -> !items(text).contains(item))
                        .toList()));
  }

  /** As in Slurm, flags that are not named stay. */
  private void flags() {
    for (String key : List.of("Fl|ags", "Flags+", "Flags-")) {
      words.take(key).stream()
          .flatMap(text -> items(text).stream())
          .forEach(
              flag ->
                  flag(
                      flag.replaceFirst("^[-+]", "").toUpperCase(Locale.ROOT),
                      !key.endsWith("-") && !flag.startsWith("-")));
    }
  }

  private void flag(String flag, boolean set) {
    switch (flag) {
      case "MAINT" -> {
        reservation.setMaintenance(set);
        words.changes("maintenance");
      }
      case "IGNORE_JOBS" -> {
        reservation.setIgnoreJobs(set);
        words.changes("ignore_jobs");
      }
      case "DAILY", "WEEKLY", "WEEKDAY", "WEEKEND" -> {
        if (set) {
          reservation
              .setRepeat(Repeat.valueOf("REPEAT_" + flag + (flag.endsWith("LY") ? "" : "S")))
              .setTimeZone(now.getZone().getId());
        }
        words.changes("repeat time_zone");
      }
      case "STATIC_ALLOC", "REPLACE_DOWN" -> {
        if (chooses || present.get().hasChoice()) {
          choice().setKeepNodes(set == flag.equals("STATIC_ALLOC"));
          words.changes("choice");
        } else if (set && flag.equals("REPLACE_DOWN")) {
          throw new SyntaxException(
              "REPLACE_DOWN needs NodeCnt or CoreCnt, since nodes that are named stay");
        }
      }
      // Every reservation is like that.
      case "OVERLAP", "SPEC_NODES", "LICENSE_ONLY", "ANY_NODES", "ALL_NODES", "PART_NODES" -> {}
      default ->
          throw new SyntaxException(
              "Invalid reservation flag: "
                  + Printable.line(flag)
                  + "; use MAINT, DAILY, WEEKLY, WEEKDAY, WEEKEND, IGNORE_JOBS, OVERLAP, STATIC_ALLOC or REPLACE_DOWN");
    }
  }
}
