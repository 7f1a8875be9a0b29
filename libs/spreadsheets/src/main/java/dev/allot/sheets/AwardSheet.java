package dev.allot.sheets;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportedAward;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The awards that were read from a spreadsheet.
 *
 * @param awards in the sheet's order; a date that it does not give is empty
 * @param warnings about columns and rows that were left out
 */
public record AwardSheet(List<ImportedAward> awards, List<String> warnings) {
  private static final Pattern TOTALS =
      Pattern.compile("(?i)(grand |sub-? ?)?(totals?|totaux|sum)([ :].*)?");
  private static final Pattern NOTHING = Pattern.compile("(?i)|[-\u2013\u2014]|n/a");

  /**
   * Reads every row or none, of a workbook or of text in any common encoding.
   *
   * @param sheetName of a workbook; empty for the only one with awards
   * @throws SheetException with the faults of all lines
   */
  public static AwardSheet read(byte[] file, String sheetName) {
    if (WorkbookReader.isOne(file)) {
      return of(WorkbookReader.read(file, sheetName));
    }
    if (!sheetName.isEmpty()) {
      throw new SheetException("this is no workbook, so it has no sheets; leave out --sheet");
    }
    return read(DelimitedText.decode(file));
  }

  /** The same for CSV that is text already. */
  public static AwardSheet read(String text) {
    return of(DelimitedText.read(text));
  }

  private static AwardSheet of(SheetTable grid) {
    List<String> warnings = new ArrayList<>();
    List<Heading> headings = headings(grid, warnings);
    List<SheetTable.Row> rows = new ArrayList<>();
    NumberParser numbers = new NumberParser();
    DateParser dates = new DateParser();
    for (SheetTable.Row row : grid.rows()) {
      if (isAside(row, headings)) {
        warnings.add(
            "line "
                + row.line()
                + " is left out as totals or a comment: "
                + SheetException.quote(row.firstFilled()));
      } else if (!row.cells().equals(grid.header().cells())) {
        rows.add(row);
        for (Heading heading : headings) {
          if (heading.column().isNumber() && !row.typed().containsKey(heading.index())) {
            numbers.observe(row.cell(heading.index()));
          } else if (heading.column().isDate()) {
            dates.observe(row.cell(heading.index()));
          }
        }
      }
    }
    if (rows.isEmpty()) {
      throw new SheetException(
          "there are no awards below the header on line " + grid.header().line());
    }
    List<String> faults = checkWidths(rows, grid.header().cells().size(), warnings);
    if (!faults.isEmpty()) {
      throw new SheetException(faults);
    }
    List<ImportedAward> awards = new ArrayList<>();
    Map<String, String> seen = new HashMap<>();
    for (SheetTable.Row row : rows) {
      String source = "line " + row.line();
      AwardRow gathered = new AwardRow(numbers, dates);
      int before = faults.size();
      for (Heading heading : headings) {
        String cell =
            heading.column().isDate() ? row.date(heading.index()) : row.cell(heading.index());
        if (heading.column() == AwardColumn.NOTE || !NOTHING.matcher(cell).matches()) {
          attempt(
              source + ", " + SheetException.quote(heading.text()),
              faults,
              () -> gathered.set(heading, cell));
        }
      }
      if (faults.size() == before) {
        attempt(source, faults, () -> awards.add(unique(gathered.finish(source), seen)));
      }
    }
    if (!faults.isEmpty()) {
      throw new SheetException(faults);
    }
    return new AwardSheet(List.copyOf(awards), List.copyOf(warnings));
  }

  private static void attempt(String place, List<String> faults, Runnable step) {
    try {
      step.run();
    } catch (SheetException e) {
      faults.add(place + ": " + e.getMessage());
    }
  }

  private static List<Heading> headings(SheetTable grid, List<String> warnings) {
    SheetTable.Row header = grid.header();
    Map<String, Heading> known = new LinkedHashMap<>();
    for (int index = 0; index < header.cells().size(); index++) {
      int column = index;
      Optional<Heading> heading = Heading.of(index, header.cell(index));
      if (heading.isPresent()) {
        Heading earlier =
            known.putIfAbsent(heading.get().column() + heading.get().fileSystem(), heading.get());
        if (earlier != null && earlier.column() == AwardColumn.NOTE) {
          warnings.add(
              "an award has one note, so the column "
                  + SheetException.quote(header.cell(index))
                  + " is left out");
        } else if (earlier != null) {
          throw new SheetException(
              "line "
                  + header.line()
                  + ": the columns "
                  + SheetException.quote(earlier.text())
                  + " and "
                  + SheetException.quote(header.cell(index))
                  + " mean the same; rename or remove one");
        }
      } else if (!header.cell(index).isEmpty()) {
        warnings.add(
            "the column "
                + SheetException.quote(header.cell(index))
                + " is not known and is left out");
      } else if (grid.rows().stream().anyMatch(row -> !row.cell(column).isEmpty())) {
        warnings.add("column " + (index + 1) + " has no heading and is left out");
      }
    }
    return List.copyOf(known.values());
  }

  /** An award whose note comes first and begins with "Total" still has an account. */
  private static boolean isAside(SheetTable.Row row, List<Heading> headings) {
    String account =
        headings.stream()
            .filter(heading -> heading.column() == AwardColumn.ACCOUNT)
            .map(heading -> row.cell(heading.index()))
            .findFirst()
            .orElseThrow();
    String label = account.isEmpty() ? row.firstFilled() : account;
    return TOTALS.matcher(label).matches() || label.startsWith("# ");
  }

  /** One separator too many or too few would move values into the wrong columns. */
  private static List<String> checkWidths(
      List<SheetTable.Row> rows, int width, List<String> warnings) {
    boolean allPadded =
        rows.size() > 1
            && rows.stream()
                .allMatch(row -> row.cells().size() == width + 1 && row.cell(width).isEmpty());
    List<String> faults = new ArrayList<>();
    for (SheetTable.Row row : rows) {
      String count =
          "line "
              + row.line()
              + " has "
              + row.cells().size()
              + " of the header's "
              + width
              + " cells";
      if (row.cells().size() > width && !allPadded) {
        faults.add(
            "line "
                + row.line()
                + ": it has more cells than the header; put quotes around a value that holds the separator");
      } else if (row.cells().size() < width) {
        warnings.add(count + "; the last ones are taken as empty");
      }
    }
    return faults;
  }

  private static ImportedAward unique(ImportedAward imported, Map<String, String> seen) {
    Award award = imported.getAward();
    String year = award.getStartDate().isEmpty() ? "" : "-" + award.getStartDate().substring(0, 4);
    String name = award.getName().isEmpty() ? award.getAccount() + year : award.getName();
    String earlier = seen.putIfAbsent(name, imported.getSource());
    if (earlier != null) {
      throw new SheetException(
          SheetException.quote(name)
              + " is already on "
              + earlier
              + "; remove one, or tell them apart in a column 'Name'");
    }
    return imported;
  }
}
