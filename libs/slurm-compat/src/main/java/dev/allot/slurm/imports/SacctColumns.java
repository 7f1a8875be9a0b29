package dev.allot.slurm.imports;

import com.google.common.base.CharMatcher;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits the rows of a sacct export into columns. sacct does not escape its delimiter in free text,
 * so a row with too many fields is split in whichever way leaves its times, counts and states
 * valid.
 */
public final class SacctColumns {
  public static final String FORMAT =
      "sacct -a -X -P --format=JobIDRaw,UID,User,Account,Partition,QOS,Submit,Start,End,Elapsed,AllocCPUS,AllocTRES,ReqTRES,Timelimit,State";

  /** The value of a detail that could be read in two ways. No cell holds a line break. */
  public static final String IN_DOUBT = "\n";

  private static final Pattern HEADER = Pattern.compile("[\\w\"%\ufeff\\h|,;]++");
  private static final Pattern WORDS = Pattern.compile("[^A-Za-z]++");
  private static final Pattern TEXT =
      Pattern.compile(
          "jobname|submitline|\\w*comment|constraints|workdir|wckey|extra|container|std(in|out|err)|licenses");
  private static final int MAX_EXTRA = 10_000;

  /** The forms of columns, by their names. Any of them may also be empty. */
  private static final Map<String, String> FORMS =
      Map.of(
          "jobid|jobidraw", "\\d{1,18}+([_+](\\d+|\\[[^\\]]*]?\\+?))?(\\.[\\w+.-]+)?",
          "submit|eligible|start|end",
              "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d|\\d{9,10}|Unknown|None",
          "elapsed|timelimit",
              "(\\d{1,5}-)?\\d{1,4}:[0-5]\\d:[0-5]\\d|UNLIMITED|Partition_Limit|INVALID",
          "elapsedraw|timelimitraw", "\\d{1,10}|UNLIMITED|Partition_Limit|INVALID",
          "alloccpus|ncpus|reqcpus|allocnodes|nnodes", "\\d{1,9}|\\d{1,6}(\\.\\d+)?[KM]",
          "uid|gid|associd|dbindex|cputimeraw|ntasks|priority", "\\d{1,18}",
          "exitcode|derivedexitcode", "\\d+:\\d+",
          "reqmem", "[\\d.]+[KMGTP?]?[cn]?",
          "state", "(?-i:[A-Z_]+)\\+?( by -?\\d*\\+?)?",
          "alloctres|reqtres", "[\\w/:.-]+=.*");

  /** Those that a replay reads. */
  private static final Pattern USED =
      Pattern.compile(
          "jobid(raw)?|submit|start|end|(elapsed|timelimit)(raw)?|(alloc|n|req)cpus|alloctres|uid|user|account|state");

  /**
   * Those that matter only under a site's settings or to an import, so that a fault in them stops
   * nothing else.
   */
  private static final Pattern DETAIL =
      Pattern.compile(
          "partition|qos|reservation|(alloc|n)nodes|req(mem|gres)|(alloc|req)tres|jobname|nodelist|eligible|exitcode|totalcpu|maxrss|ntasks|wckey");

  private record Column(
      String heading,
      String name,
      @Nullable Pattern form,
      boolean isText,
      boolean isUsed,
      boolean isDetail,
      boolean isNeverEmpty) {
    /** Stricter, because runs of empty cells would fit almost anywhere. */
    boolean anchors(String cell) {
      return takes(cell) && !(isNeverEmpty && cell.isEmpty());
    }

    boolean takes(String cell) {
      return form == null || cell.isEmpty() || form.matcher(cell).matches();
    }
  }

  private final String sign;
  private final Pattern delimiter;
  private final List<Column> columns = new ArrayList<>();

  public SacctColumns(String header) {
    sign = Stream.of("|", "\t", ";", ",").filter(header::contains).findFirst().orElse("|");
    delimiter = Pattern.compile(Pattern.quote(sign));
    for (String heading : cells(header)) {
      String name = heading.toLowerCase(Locale.ROOT);
      Pattern form =
          FORMS.entrySet().stream()
              .filter(known -> name.matches(known.getKey()))
              .findAny()
              .map(known -> Pattern.compile(known.getValue(), Pattern.CASE_INSENSITIVE))
              .orElse(null);
      boolean isText =
          TEXT.matcher(name).matches()
              || (sign.equals(",") && name.matches(".*[gt]res.*|nodelist|partition|flags"));
      columns.add(
          new Column(
              heading,
              name,
              form,
              isText,
              USED.matcher(name).matches(),
              DETAIL.matcher(name).matches(),
              name.matches("jobid(raw)?|submit|state|elapsed(raw)?|(alloc|n)(cpus|nodes)")));
    }
  }

  public static boolean isHeader(String line) {
    return !line.startsWith(";")
        && HEADER.matcher(line).matches()
        && WORDS
                .splitAsStream(line.toLowerCase(Locale.ROOT))
                .filter(word -> USED.matcher(word).matches() || word.matches("jobname|partition"))
                .count()
            >= 2
        && line.matches("(?i).*(jobid|submit|elapsed|cpus).*");
  }

  public int size() {
    return columns.size();
  }

  public boolean hasAny(String... names) {
    return columns.stream().anyMatch(column -> Arrays.asList(names).contains(column.name()));
  }

  public boolean endsInText() {
    return columns.getLast().isText();
  }

  public List<String> cells(String row) {
    List<String> pieces = Arrays.asList(delimiter.split(row, -1));
    return (sign.equals("|") ? pieces : joinQuoted(pieces))
        .stream()
            .map(String::strip)
            .map(
                cell ->
                    cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"")
                        ? cell.substring(1, cell.length() - 1)
                        : cell)
            .toList();
  }

  /** A spreadsheet puts quotes around a cell that holds the delimiter. */
  private List<String> joinQuoted(List<String> pieces) {
    List<String> cells = new ArrayList<>();
    int open = -1;
    for (String piece : pieces) {
      cells.add(piece);
      boolean toggles = CharMatcher.is('"').countIn(piece) % 2 == 1;
      if (toggles && open < 0 && piece.startsWith("\"")) {
        open = cells.size() - 1;
      } else if (toggles && open >= 0 && piece.endsWith("\"")) {
        List<String> quoted = cells.subList(open, cells.size());
        String whole = String.join(sign, quoted);
        quoted.clear();
        cells.add(whole);
        open = -1;
      }
    }
    return cells;
  }

  /**
   * The values that are used, by column; null if the cells are no row, and empty if they can be
   * read in two ways.
   */
  public @Nullable Map<String, String> read(List<String> cells) {
    int extra = cells.size() - size();
    if (extra < 0 || extra > MAX_EXTRA) {
      return null;
    }
    // fits[c][e]: the columns from c on can take the cells from c + e on.
    boolean[][] fits = new boolean[size() + 1][extra + 1];
    fits[size()][extra] = true;
    for (int c = size() - 1; c >= 0; c--) {
      Column column = columns.get(c);
      boolean later = false;
      for (int e = extra; e >= 0; e--) {
        later |= fits[c + 1][e];
        fits[c][e] =
            column.isText()
                ? later
                : fits[c + 1][e]
                    && (extra > 0
                        ? column.anchors(cells.get(c + e))
                        : !column.isUsed() || column.takes(cells.get(c)));
      }
    }
    if (!fits[0][0]) {
      return null;
    }
    Map<String, String> values = new HashMap<>();
    boolean[] reached = new boolean[extra + 1];
    reached[0] = true;
    for (int c = 0; c < size(); c++) {
      Column column = columns.get(c);
      boolean earlier = false;
      String value = null;
      int from = -1;
      int ways = 0;
      for (int e = 0; e <= extra; e++) {
        if (reached[e] && column.isUsed() && !column.isText()) {
          if (value != null && !value.equals(cells.get(c + e))) {
            return Map.of();
          }
          value = cells.get(c + e);
          values.putIfAbsent(column.name(), value);
        }
        if (reached[e]) {
          from = e;
          ways++;
        }
        earlier |= reached[e];
        reached[e] = (column.isText() ? earlier : reached[e]) && fits[c + 1][e];
        if (reached[e] && column.isDetail()) {
          values.merge(
              column.name(),
              column.isText() && (ways > 1 || values.containsKey(column.name()))
                  ? IN_DOUBT
                  : String.join(sign, cells.subList(c + from, c + e + 1)),
              (one, other) -> one.equals(other) ? one : IN_DOUBT);
        }
      }
    }
    return values;
  }

  /** Why the cells are no row. */
  public String fault(List<String> cells) {
    for (int c = 0; cells.size() == size() && c < size(); c++) {
      if (columns.get(c).isUsed() && !columns.get(c).takes(cells.get(c))) {
        return "has "
            + SyntaxException.quote(cells.get(c))
            + " as "
            + columns.get(c).heading()
            + ", which is not how sacct writes it";
      }
    }
    return "has " + cells.size() + " fields, which do not fit the header's " + size();
  }
}
