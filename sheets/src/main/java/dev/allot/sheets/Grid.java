package dev.allot.sheets;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A sheet's header and the rows below it that hold anything. */
record Grid(Row header, List<Row> rows) {
  private static final int MAX_ROWS = 25_000;
  private static final int MAX_TITLE_ROWS = 100;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** Cells without the blanks around them. */
  record Row(long line, List<String> cells) {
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

    private boolean isHeader() {
      List<Heading> headings = headings();
      return headings.stream().anyMatch(heading -> heading.column() == Column.ACCOUNT)
          && headings.stream().anyMatch(heading -> heading.column().isAwarded());
    }
  }

  /** The separator is the one that yields a header, so a "sep=" line is one more title row. */
  static Grid of(String text) {
    String body = text.startsWith("\uFEFF") ? text.substring(1) : text;
    if (body.startsWith("PK\3\4")) {
      throw new SheetException("this is a workbook; save its sheet as CSV UTF-8");
    }
    for (char separator : SEPARATORS) {
      Optional<Row> header;
      try {
        header =
            read(body, separator, MAX_TITLE_ROWS, false).stream().filter(Row::isHeader).findFirst();
      } catch (SheetException e) {
        continue;
      }
      if (header.isPresent()) {
        long line = header.get().line();
        List<Row> rows = read(body, separator, MAX_ROWS + 1, true);
        if (rows.size() > MAX_ROWS) {
          throw new SheetException("the sheet has more than 25,000 rows; split it");
        }
        return new Grid(header.get(), rows.stream().filter(row -> row.line() > line).toList());
      }
    }
    throw new SheetException(
        "no header was found; one of the first 100 rows must name the columns: Account, and at least one such as Core-years, RGU-years or Project TB");
  }

  private static List<Row> read(String text, char separator, int most, boolean strict) {
    List<Row> rows = new ArrayList<>();
    long line = 0;
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .trimWhitespacesAroundQuotes(strict && separator != '\t')
            .allowExtraCharsAfterClosingQuote(!strict)
            .ofCsvRecord(text)) {
      for (Iterator<CsvRecord> records = reader.iterator();
          rows.size() < most && records.hasNext(); ) {
        CsvRecord record = records.next();
        line = record.getStartingLineNumber();
        Row row = new Row(line, record.getFields().stream().map(Grid::tidy).toList());
        if (strict) {
          refuseSwallowedRows(row, separator);
        }
        if (!row.firstFilled().isEmpty()) {
          rows.add(row);
        }
      }
    } catch (CsvParseException | IOException e) {
      throw new SheetException(
          "after line "
              + line
              + ": this is not CSV; look for a quote that is not doubled or not closed");
    }
    return rows;
  }

  /** A quote that is not closed makes one cell of the rows after it. */
  private static void refuseSwallowedRows(Row row, char separator) {
    int separators = Math.max(1, row.cells().size() - 1);
    for (String cell : row.cells()) {
      if (cell.lines()
          .skip(1)
          .anyMatch(line -> line.chars().filter(next -> next == separator).count() >= separators)) {
        throw new SheetException(
            "line "
                + row.line()
                + ": a quoted cell seems to run on into the next rows; close its quote");
      }
    }
  }

  private static String tidy(String cell) {
    return Normalizer.normalize(cell, Normalizer.Form.NFC)
        .replaceAll("\\h", " ")
        .replaceAll("[\\x{200b}\\x{feff}]", "")
        .replaceAll("\\r\\n?", "\n")
        .strip();
  }
}
