package dev.allot.slurm.commands.sshare;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.ShareRow;
import dev.allot.api.v1.ShareSource;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns sshare's options into a request, and formats the share tree as sshare does. */
public final class Sshare {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("A,accounts=NAMES", "Only these accounts"),
                  works("a,all", "Every user, and not only you"),
                  works("u,users=NAMES", "These users"),
                  works("U,Users", "Only the users' rows"),
                  works("gpu", "The ranking of jobs with GPUs"),
                  works("l,long", "More columns"),
                  works("o,format=FIELDS", "Columns by name, such as Account%-30,LevelFS"),
                  works("e,helpformat", "List the columns"),
                  works("n,noheader", "No headings"),
                  works("p,parsable", "End each field with |"),
                  works("P,parsable2", "Put | between fields"),
                  ThisCluster.OPTION,
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("m,partition json yaml"))
          .reading(Variable.DEBUG_FLAGS);

  private static final String DEFAULT_FORMAT =
      "Account,User,RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
  private static final String LONG_FORMAT =
      "Account,User,RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins";

  private enum Field {
    ACCOUNT("Account", -20),
    CLUSTER("Cluster", 10),
    USER("User", 10),
    RAW_SHARES("RawShares", 10),
    RAW_USAGE("RawUsage", 11),
    NORM_SHARES("NormShares", 11),
    NORM_USAGE("NormUsage", 11),
    EFFECTIVE_USAGE("EffectvUsage", 13),
    FAIR_SHARE("FairShare", 10),
    LEVEL("LevelFS", 10),
    PARTITION("Partition", 12),
    GROUP_MINUTES("GrpTRESMins", 30),
    GROUP_RAW("GrpTRESRaw", 30),
    RUN_MINUTES("TRESRunMins", 30);

    private final String heading;
    private final int width;

    Field(String heading, int width) {
      this.heading = heading;
      this.width = width;
    }
  }

  private final Arguments arguments;
  private final List<Field> fields = new ArrayList<>();
  private final List<SlurmTable.Column> columns = new ArrayList<>();

  public Sshare(Arguments arguments) {
    this.arguments = arguments;
    arguments.requireSupported();
    arguments.requireNoOperands("name accounts with -A and users with -u");
    for (String item :
        arguments.has("format")
            ? arguments.items("format")
            : List.of((arguments.has("long") ? LONG_FORMAT : DEFAULT_FORMAT).split(",", -1))) {
      String name = SlurmTable.name(item);
      Field field =
          Arrays.stream(Field.values())
              .filter(
                  known ->
                      !name.isEmpty()
                          && known.heading.regionMatches(true, 0, name, 0, name.length()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new SyntaxException(
                          SyntaxException.quote(name)
                              + " is not a column; --helpformat lists them"));
      fields.add(field);
      columns.add(new SlurmTable.Column(field.heading, field.width).sized(item));
    }
  }

  public static String fieldHelp() {
    return Arrays.stream(Field.values())
        .map(field -> field.heading + "\n")
        .collect(Collectors.joining());
  }

  public List<String> warnings() {
    return fields.stream()
        .filter(
            field ->
                arguments.has("format") && (field == Field.GROUP_RAW || field == Field.RUN_MINUTES))
        .map(field -> field.heading + " is not recorded, and is blank")
        .toList();
  }

  public ListSharesRequest request(Supplier<String> me) {
    boolean onlyMine = !arguments.has("all") && !arguments.has("users");
    return ListSharesRequest.newBuilder()
        .setRanking(arguments.has("gpu") ? Ranking.RANKING_GPU : Ranking.RANKING_CPU)
        .addAllAccounts(
            arguments.items("accounts").stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList())
        .addAllUsers(onlyMine ? List.of(me.get()) : arguments.items("users"))
        .build();
  }

  public List<String> lines(List<ShareRow> tree) {
    List<List<String>> rows = new ArrayList<>();
    Map<Integer, Double> partAtDepth = new HashMap<>();
    for (ShareRow given : tree) {
      // For Fairshare=parent, Slurm repeats the part of the account above.
      ShareRow row =
          given.getSource() == ShareSource.SHARE_SOURCE_PARENT
              ? given.toBuilder()
                  .setNormalShares(
                      partAtDepth.getOrDefault(given.getDepth() - 1, given.getNormalShares()))
                  .build()
              : given;
      partAtDepth.put(row.getDepth(), row.getNormalShares());
      if (!arguments.has("Users") || !row.getUser().isEmpty()) {
        rows.add(fields.stream().map(field -> cell(field, row)).toList());
      }
    }
    return SlurmTable.lines(arguments, columns, rows);
  }

  private String cell(Field field, ShareRow row) {
    boolean root = row.getDepth() == 0;
    boolean fromParent = row.getSource() == ShareSource.SHARE_SOURCE_PARENT;
    return switch (field) {
      case ACCOUNT -> " ".repeat(arguments.has("Users") ? 0 : row.getDepth()) + row.getAccount();
      case CLUSTER -> ThisCluster.NAME;
      case USER -> row.getUser();
      case RAW_SHARES -> root ? "" : fromParent ? "parent" : wholeShares(row.getShares());
      case NORM_SHARES -> fraction(root ? 0 : row.getNormalShares());
      case RAW_USAGE -> Long.toString(Math.round(row.getRawUsage()));
      case NORM_USAGE -> root ? "" : fraction(row.getNormalUsage());
      case EFFECTIVE_USAGE -> fraction(root ? 1 : row.getEffectiveUsage());
      case FAIR_SHARE -> row.getUser().isEmpty() ? "" : fraction(row.getFairShare());
      case LEVEL -> root || fromParent ? "" : fraction(row.getLevel());
      case PARTITION, GROUP_MINUTES, GROUP_RAW, RUN_MINUTES -> "";
    };
  }

  /** Scripts take 0 shares for an expired account, so a fraction of a core is 1. */
  private static String wholeShares(double shares) {
    return Long.toString(Math.max(shares > 0 ? 1 : 0, Math.round(shares)));
  }

  private static String fraction(double value) {
    return Double.isInfinite(value) ? "inf" : String.format(Locale.ROOT, "%.6f", value);
  }
}
