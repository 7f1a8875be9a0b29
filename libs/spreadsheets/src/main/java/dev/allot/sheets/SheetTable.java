package dev.allot.sheets;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A sheet's header row, and the rows below it that are not empty. */
record SheetTable(Row header, List<Row> rows) {
  static final int MAX_ROWS = 25_000;
  static final int MAX_TITLE_ROWS = 100;

  /**
   * Cells without the blanks around them.
   *
   * @param typed those that a workbook holds as numbers, each with the day that it would stand for
   */
  record Row(long line, List<String> cells, Map<Integer, String> typed) {
    Row {
      cells = cells.stream().map(SheetTable::tidy).toList();
    }

    String cell(int index) {
      return index < cells.size() ? cells.get(index) : "";
    }

    /** Reads a cell as a date, which a workbook may store as a number. */
    String date(int index) {
      return typed.getOrDefault(index, cell(index));
    }

    String firstFilled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
    }

    List<Heading> headings() {
      return IntStream.range(0, cells.size())
          .mapToObj(index -> Heading.of(index, cells.get(index)))
          .flatMap(Optional::stream)
          .toList();
    }

    /** Whether it names the account and a column of this kind. */
    private boolean names(Predicate<AwardColumn> other) {
      List<AwardColumn> columns = headings().stream().map(Heading::column).toList();
      return columns.contains(AwardColumn.ACCOUNT) && columns.stream().anyMatch(other);
    }
  }

  /** The first row that names an amount or, in a sheet that changes none, anything else. */
  static Optional<Row> header(List<Row> rows) {
    return Stream.<Predicate<AwardColumn>>of(
            AwardColumn::isAwarded, column -> column != AwardColumn.ACCOUNT)
        .flatMap(kind -> rows.stream().limit(MAX_TITLE_ROWS).filter(row -> row.names(kind)))
        .findFirst();
  }

  static SheetTable below(Row header, List<Row> rows) {
    if (rows.size() > MAX_ROWS) {
      throw new SheetException("the sheet has more than 25,000 rows; split it");
    }
    List<Row> below = rows.stream().filter(row -> row.line() > header.line()).toList();
    return below.stream()
        .findFirst()
        .flatMap(first -> withUnits(header, first))
        .map(joined -> new SheetTable(joined, below.subList(1, below.size())))
        .orElse(new SheetTable(header, below));
  }

  /** The header with the row below it, if that has nothing but units that suit their columns. */
  private static Optional<Row> withUnits(Row header, Row next) {
    List<String> cells = new ArrayList<>(header.cells());
    for (int index = 0; index < next.cells().size(); index++) {
      String unit = next.cell(index).replaceAll("[-()\\[\\]]", "").toLowerCase(Locale.ROOT);
      if (!unit.isEmpty() && !hasUnit(header.cell(index), unit)) {
        if (!hasUnit(header.cell(index) + " " + unit, unit)) {
          return Optional.empty();
        }
        cells.set(index, header.cell(index) + " " + next.cell(index));
      }
    }
    return Optional.of(new Row(header.line(), cells, header.typed()));
  }

  private static boolean hasUnit(String heading, String unit) {
    return Heading.of(0, heading).filter(known -> known.unit().equals(unit)).isPresent();
  }

  static SheetException noHeader() {
    return new SheetException(
        "no header was found; one of the first 100 rows must name the columns: Account, and at least one such as Core-years, RGU-years or Project TB");
  }

  private static String tidy(String cell) {
    return Normalizer.normalize(cell, Normalizer.Form.NFC)
        .replaceAll("\\h", " ")
        .replaceAll("[\\x{200b}\\x{feff}]", "")
        .replaceAll("\\r\\n?", "\n")
        .strip();
  }
}
