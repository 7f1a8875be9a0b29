package dev.allot.slurm.imports;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sacctmgr.AccountImport;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.SiteFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Imports each user's decayed usage from the output of "sshare -a -P". */
final class SshareImport {
  private static final Pattern BAR = Pattern.compile("\\|");
  private static final String ROOT = "root";
  private static final String AGAIN = "; export with \"sshare -a -P\"";

  private final AccountImport accounts;
  private final boolean outlines;

  /** The accounts that the present row is under, by their indentation. */
  private final TreeMap<Integer, String> above = new TreeMap<>();

  /** A user may have a row for each partition. */
  private final Map<List<String>, Double> usage = new LinkedHashMap<>();

  private SshareImport(AccountImport accounts, boolean outlines) {
    this.accounts = accounts;
    this.outlines = outlines;
  }

  /** With {@code outlines}, also adds the accounts and users, which nothing else describes. */
  static void read(SiteFile file, AccountImport accounts, boolean outlines, ImportReport report) {
    SshareImport export = new SshareImport(accounts, outlines);
    List<String> header = List.of();
    int number = 0;
    for (String line : file.text().lines().toList()) {
      String place = file.place(++number);
      List<String> cells = List.of(BAR.split(line, -1));
      List<String> names =
          cells.stream().map(cell -> cell.strip().toLowerCase(Locale.ROOT)).toList();
      if (names.containsAll(List.of("account", "user", "rawusage"))) {
        header = names;
      } else if (!header.isEmpty() && !line.isBlank()) {
        if (cells.size() != header.size()) {
          throw new SyntaxException(
              place
                  + ": this has "
                  + cells.size()
                  + " fields, and the header "
                  + header.size()
                  + AGAIN);
        }
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < cells.size(); i++) {
          row.put(header.get(i), cells.get(i));
        }
        export.row(row, place);
      }
    }
    if (header.isEmpty()) {
      throw new SyntaxException(
          file.place(1)
              + ": there is no header with Account, User and RawUsage between | signs"
              + AGAIN);
    }
    if (export.usage.isEmpty()) {
      report.differs(file.name(), "it lists no user, and only users have usage" + AGAIN);
    }
    export.usage.forEach(
        (who, seconds) -> accounts.usage(who.getFirst(), who.getLast(), seconds, file.name()));
  }

  private void row(Map<String, String> row, String place) {
    String indented = row.getOrDefault("account", "");
    String account = indented.strip().toLowerCase(Locale.ROOT);
    String user = row.getOrDefault("user", "").strip();
    String raw = row.getOrDefault("rawusage", "").strip();
    if (!raw.matches("\\d{1,20}")) {
      throw new SyntaxException(
          place
              + ": RawUsage is "
              + SyntaxException.quote(raw)
              + ", which is no whole number"
              + AGAIN);
    }
    int depth = indented.length() - indented.stripLeading().length();
    if (user.isEmpty()) {
      above.tailMap(depth).clear();
    } else {
      usage.merge(List.of(account, user), Double.parseDouble(raw), Double::sum);
    }
    if (outlines) {
      String parent = user.isEmpty() && !above.isEmpty() ? above.lastEntry().getValue() : ROOT;
      accounts.outline(parent, account, user, row.getOrDefault("rawshares", "").strip(), place);
    }
    if (user.isEmpty()) {
      above.put(depth, account);
    }
  }
}
