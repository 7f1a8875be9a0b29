package dev.allot.slurm.commands.sreport;

import dev.allot.api.v1.GetReportRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The words of one command of sreport.
 *
 * @param grouped whether each user's accounts are summed
 * @param count how many users to list
 */
record SreportStatement(
    Kind kind,
    ZonedDateTime start,
    ZonedDateTime end,
    List<String> accounts,
    List<String> users,
    List<String> format,
    boolean tree,
    boolean grouped,
    int count) {
  /** The reports, each with its two words, its title and its columns. */
  enum Kind {
    UTILIZATION(
        "cluster",
        "Utilization",
        "Cluster Utilization",
        "Cluster,Allocated,Down,PLND Down,Idle,Planned,Reported"),
    ACCOUNTS(
        "cluster",
        "AccountUtilizationByUser",
        "Cluster/Account/User Utilization",
        "Cluster,Account,Login,Proper Name,Used,Energy"),
    USERS(
        "cluster",
        "UserUtilizationByAccount",
        "Cluster/User/Account Utilization",
        "Cluster,Login,Proper Name,Account,Used,Energy"),
    TOP("user", "TopUsage", "Top %d Users", "Cluster,Login,Proper Name,Account,Used,Energy");

    private final String subject;
    private final String word;
    private final String title;
    private final String columns;

    Kind(String subject, String word, String title, String columns) {
      this.subject = subject;
      this.word = word;
      this.title = title;
      this.columns = columns;
    }
  }

  private static final List<String> HEADINGS =
      List.of(
          "Cluster",
          "Account",
          "Allocated",
          "Login",
          "Proper Name",
          "Used",
          "Energy",
          "Down",
          "PLND Down",
          "Idle",
          "Planned",
          "Reported",
          "Over Comm",
          "TRES Name");
  private static final Map<String, String> ALIASES =
      Map.of(
          "accounts",
          "Account",
          "user",
          "Login",
          "planneddown",
          "PLND Down",
          "reserved",
          "Planned",
          "overcommitted",
          "Over Comm");

  /** As in Slurm, the period is the day before unless it is given. */
  static SreportStatement parse(List<String> words, ZonedDateTime now) {
    Kind kind =
        Stream.of(Kind.values())
            .filter(
                one ->
                    words.size() > 1
                        && begins(one.subject, words.get(0))
                        && begins(one.word, words.get(1)))
            .findFirst()
            .orElseThrow(
                () ->
                    new SyntaxException(
                        "name a report: "
                            + Stream.of(Kind.values())
                                .map(one -> one.subject + " " + one.word)
                                .collect(Collectors.joining(", "))
                            + "; \"allot report\" has more"));
    Map<String, String> given = new HashMap<>();
    for (String word : words.subList(2, words.size())) {
      String key = word.replaceFirst("=.*", "");
      given.put(
          Stream.of(
                  "start",
                  "end",
                  "accounts",
                  "users",
                  "format",
                  "topcount",
                  "tree",
                  "group",
                  "clusters")
              .filter(
                  known -> begins(known, key) && word.contains("=") != known.matches("tree|group"))
              .findFirst()
              .orElseThrow(
                  () ->
                      new SyntaxException(
                          SyntaxException.quote(word)
                              + " is not known; use Start=, End=, Accounts=, Users=, Format=, TopCount=, Tree or Group")),
          word.substring(word.indexOf('=') + 1));
    }
    Function<String, List<String>> list =
        key -> given.containsKey(key) ? GivenOption.items(given.get(key)) : List.of();
    ZonedDateTime midnight = now.truncatedTo(ChronoUnit.DAYS);
    return new SreportStatement(
        kind,
        given.containsKey("start")
            ? DateTimes.parse(given.get("start"), now)
            : midnight.minusDays(1),
        given.containsKey("end") ? DateTimes.parse(given.get("end"), now) : midnight,
        list.apply("accounts"),
        list.apply("users"),
        list.apply("format"),
        given.containsKey("tree"),
        given.containsKey("group"),
        kind == Kind.TOP
            ? Counts.parse(given.getOrDefault("topcount", "10"), 1)
            : Integer.MAX_VALUE);
  }

  private static boolean begins(String whole, String given) {
    return !given.isEmpty() && whole.regionMatches(true, 0, given, 0, given.length());
  }

  GetReportRequest.Builder request() {
    if (end.isBefore(start)) {
      throw new SyntaxException(
          "the end (last midnight, unless given) is before the start; give End=now");
    }
    return GetReportRequest.newBuilder()
        .setSince(DateTimes.timestamp(start))
        .setUntil(DateTimes.timestamp(end));
  }

  boolean takes(String user) {
    return users.isEmpty() || users.contains(user);
  }

  String title() {
    return "%s %s - %s%s"
        .formatted(
            kind.title.replace("%d", Integer.toString(count)),
            DateTimes.format(DateTimes.timestamp(start), start.getZone()),
            DateTimes.format(DateTimes.timestamp(end.minusSeconds(1)), end.getZone()),
            kind == Kind.UTILIZATION
                ? ""
                : " (" + Duration.between(start, end).toSeconds() + " secs)");
  }

  List<SlurmTable.Column> columns(boolean namesResources, int timeWidth) {
    String usual =
        !namesResources
            ? kind.columns
            : kind.columns.replace(",Energy", "").replaceFirst("Used|Allocated", "TRES Name,$0");
    return (format.isEmpty() ? GivenOption.items(usual) : format)
        .stream()
            .map(
                item -> {
                  String name = SlurmTable.name(item);
                  String heading =
                      Stream.concat(
                              HEADINGS.stream()
                                  .filter(
                                      known ->
                                          begins(known.replace(" ", ""), name.replace(" ", ""))),
                              Stream.ofNullable(ALIASES.get(name.toLowerCase(Locale.ROOT))))
                          .findFirst()
                          .orElseThrow(
                              () ->
                                  new SyntaxException(
                                      SyntaxException.quote(item)
                                          + " is not a column; use "
                                          + String.join(", ", HEADINGS).replaceAll("(?<!,) ", "")));
                  return new SlurmTable.Column(
                          heading,
                          switch (heading) {
                            case "Cluster", "Login" -> 9;
                            case "Account" -> tree ? -20 : 15;
                            case "Proper Name" -> 15;
                            case "TRES Name" -> 14;
                            default -> timeWidth;
                          })
                      .sized(item);
                })
            .toList();
  }
}
