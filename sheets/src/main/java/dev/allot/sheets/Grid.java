package dev.allot.sheets;

import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A sheet's header and the rows below it that hold anything. */
record Grid(Row header, List<Row> rows) {
  static final int MAX_ROWS = 25_000;
  static final int MAX_TITLE_ROWS = 100;

  /**
   * Cells without the blanks around them.
   *
   * @param typed those that a workbook holds as numbers, which say nothing of how its texts are
   *     spelt
   */
  record Row(long line, List<String> cells, Set<Integer> typed) {
    Row {
      cells = cells.stream().map(Grid::tidy).toList();
    }

    String cell(int index) {
      return index < cells.size() ? cells.get(index) : "";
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
    private boolean names(Predicate<Column> other) {
      List<Column> columns = headings().stream().map(Heading::column).toList();
      return columns.contains(Column.ACCOUNT) && columns.stream().anyMatch(other);
    }
  }

  /** The first row that names an amount or, in a sheet that changes none, anything else. */
  static Optional<Row> header(List<Row> rows) {
    return Stream.<Predicate<Column>>of(Column::isAwarded, column -> column != Column.ACCOUNT)
        .flatMap(kind -> rows.stream().limit(MAX_TITLE_ROWS).filter(row -> row.names(kind)))
        .findFirst();
  }

  static Grid below(Row header, List<Row> rows) {
    if (rows.size() > MAX_ROWS) {
      throw new SheetException("the sheet has more than 25,000 rows; split it");
    }
    return new Grid(header, rows.stream().filter(row -> row.line() > header.line()).toList());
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
