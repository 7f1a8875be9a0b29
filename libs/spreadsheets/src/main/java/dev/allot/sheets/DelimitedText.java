package dev.allot.sheets;

import com.ibm.icu.text.CharsetDetector;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads CSV and similar text, working out its encoding and its separator. */
final class DelimitedText {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** A last line that is a row of its own unless a quote is still open. No text holds it. */
  private static final String END = "\uFFFF";

  /** Below this, ICU's answer rests on a few accents among numbers, and is as often wrong. */
  private static final int SURE = 75;

  /** What Excel saves CSV in, in the Americas and western Europe. */
  private static final Charset EXCELS = Charset.forName("windows-1252");

  private DelimitedText() {}

  static String decode(byte[] bytes) {
    // Long English notes score higher as Latin-1 than their one accent does as UTF-8.
    Charset encoding =
        Stream.of(new CharsetDetector().setText(bytes).detectAll())
            .filter(match -> match.getConfidence() >= SURE)
            .min(Comparator.comparing(match -> !match.getName().equals("UTF-8")))
            .map(match -> Charset.forName(match.getName()))
            .orElse(EXCELS);
    String text = new String(bytes, encoding);
    if (text.contains("\uFFFD")) {
      throw new SheetException(
          "Some of its characters cannot be read as "
              + encoding.name()
              + ". Save it as CSV UTF-8, or as .xlsx.");
    }
    return text;
  }

  /** The separator is the one that yields a header, so a "sep=" line is one more title row. */
  static SheetTable read(String text) {
    String body = text.startsWith("\uFEFF") ? text.substring(1) : text;
    for (char separator : SEPARATORS) {
      Optional<SheetTable.Row> header;
      try {
        header = SheetTable.header(rows(body, separator, SheetTable.MAX_TITLE_ROWS, false));
      } catch (SheetException e) {
        continue;
      }
      if (header.isPresent()) {
        return SheetTable.below(
            header.get(), rows(body + "\n" + END, separator, SheetTable.MAX_ROWS + 1, true));
      }
    }
    throw SheetTable.noHeader();
  }

  private static List<SheetTable.Row> rows(String text, char separator, int most, boolean strict) {
    List<SheetTable.Row> rows = new ArrayList<>();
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
        SheetTable.Row row = new SheetTable.Row(line, record.getFields(), Map.of());
        if (!row.firstFilled().isEmpty() && !record.getFields().equals(List.of(END))) {
          if (strict) {
            refuseSwallowedRows(row, separator);
          }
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

  /** A quote that is not closed makes one cell of the rows after it, up to the next stray one. */
  private static void refuseSwallowedRows(SheetTable.Row row, char separator) {
    for (String cell : row.cells()) {
      if (cell.contains(END)
          || cell.lines().skip(1).anyMatch(line -> isRow(line, separator, row.cells().size()))) {
        throw new SheetException(
            "line "
                + row.line()
                + ": a quoted cell seems to run on into the next rows; close its quote");
      }
    }
  }

  /** Prose has a blank after its commas, and a row has a number among its cells. */
  private static boolean isRow(String line, char separator, int width) {
    String[] cells = line.split(Pattern.quote(String.valueOf(separator)), -1);
    return cells.length == width
        && Stream.of(cells).skip(1).anyMatch(cell -> cell.matches("\\d[\\d.,]*"));
  }
}
