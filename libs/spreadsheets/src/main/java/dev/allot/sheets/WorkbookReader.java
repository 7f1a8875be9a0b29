package dev.allot.sheets;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Reads an .xlsx file. It takes each cell's stored value, and not the text that is shown. */
final class WorkbookReader {
  private static final long MAX_UNPACKED_BYTES = 128 << 20;
  private static final int MAX_COLUMNS = 1000;

  /** A spreadsheet's digits beyond these are binary noise. */
  private static final MathContext DIGITS = new MathContext(15);

  /** A format with a day, month or year outside its literals and brackets. */
  private static final Pattern DATE_FORMAT =
      Pattern.compile("(?i)(?:\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|[^dmy\"\\[\\\\_*])*+[dmy].*");

  private WorkbookReader() {}

  static boolean isOne(byte[] bytes) {
    return bytes.length >= 8
        && (ReadableWorkbook.isOOXMLZipHeader(bytes) || ReadableWorkbook.isOLE2Header(bytes));
  }

  /** With no name, the one visible sheet that has a header. */
  static SheetTable read(byte[] bytes, String name) {
    try (ReadableWorkbook book = open(bytes)) {
      List<Sheet> all = book.getSheets().toList();
      List<Sheet> chosen =
          all.stream()
              .filter(
                  sheet ->
                      name.isEmpty()
                          ? sheet.getVisibility() == SheetVisibility.VISIBLE
                          : sheet.getName().equalsIgnoreCase(name))
              .toList();
      if (chosen.isEmpty()) {
        throw new SheetException(
            "there is no sheet " + SheetException.quote(name) + "; it has " + names(all));
      }
      List<Sheet> fit =
          chosen.stream()
              .filter(
                  sheet -> SheetTable.header(rows(sheet, SheetTable.MAX_TITLE_ROWS)).isPresent())
              .toList();
      if (fit.isEmpty()) {
        throw SheetTable.noHeader();
      }
      if (fit.size() > 1) {
        throw new SheetException(
            "the sheets " + names(fit) + " each have awards; choose one with --sheet");
      }
      List<SheetTable.Row> rows = rows(fit.getFirst(), SheetTable.MAX_ROWS + 1);
      int width = rows.stream().mapToInt(row -> row.cells().size()).max().orElseThrow();
      List<SheetTable.Row> padded =
          rows.stream()
              .map(
                  row ->
                      new SheetTable.Row(
                          row.line(),
                          IntStream.range(0, width).mapToObj(row::cell).toList(),
                          row.typed()))
              .toList();
      return SheetTable.below(SheetTable.header(padded).orElseThrow(), padded);
    } catch (SheetException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // The library has no one exception for a damaged file.
      throw new SheetException(
          "this workbook is damaged, has a password, or is of another kind, such as .xls or .ods; save it as .xlsx or CSV");
    }
  }

  private static ReadableWorkbook open(byte[] bytes) throws IOException {
    try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
      long left = MAX_UNPACKED_BYTES;
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream part = zip.getInputStream(entry)) {
          left -= part.skip(left + 1);
        }
        if (left < 0) {
          throw new SheetException(
              "the workbook unpacks to more than 128 MiB; copy the awards to a new one");
        }
      }
    }
    return new ReadableWorkbook(new ByteArrayInputStream(bytes), new ReadingOptions(true, true));
  }

  private static List<SheetTable.Row> rows(Sheet sheet, int most) {
    try (Stream<Row> rows = sheet.openStream()) {
      return rows.map(WorkbookReader::row)
          .filter(row -> !row.firstFilled().isEmpty())
          .limit(most)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SheetTable.Row row(Row row) {
    List<String> cells = new ArrayList<>();
    Map<Integer, String> typed = new HashMap<>();
    for (Cell cell : row) {
      String text = cell == null ? "" : text(cell);
      if (!text.isEmpty()) {
        if (cell.getColumnIndex() >= MAX_COLUMNS) {
          throw new SheetException(
              "line "
                  + row.getRowNum()
                  + " has more than 1,000 columns; remove those that hold no awards");
        }
        cells.addAll(Collections.nCopies(cell.getColumnIndex() - cells.size(), ""));
        if (cell.getValue() instanceof BigDecimal number) {
          typed.put(cells.size(), isDate(cell) || isRecentDay(number) ? date(cell, number) : text);
        }
        cells.add(text);
      }
    }
    return new SheetTable.Row(row.getRowNum(), cells, typed);
  }

  private static String text(Cell cell) {
    return switch (cell.getValue()) {
      case BigDecimal number when isDate(cell) -> date(cell, number);
      case BigDecimal number ->
          Math.abs(number.scale()) > 100 ? number.toString() : SafeCsv.number(number.round(DIGITS));
      // A formula that was never worked out must not pass for an empty cell.
      case null ->
          cell.getFormula() != null
              ? "=" + cell.getFormula()
              : Objects.requireNonNullElse(cell.getRawValue(), "");
      case Object value -> value.toString();
    };
  }

  /** Whether a number could be a spreadsheet's serial date, and not a year or 20270401. */
  private static boolean isRecentDay(BigDecimal days) {
    return days.doubleValue() > 30_000 && days.doubleValue() < 100_000;
  }

  private static String date(Cell cell, BigDecimal days) {
    return Math.abs(days.doubleValue()) < 1e6 ? cell.asDate().toString() : days.toString();
  }

  private static boolean isDate(Cell cell) {
    return cell.getDataFormatString() != null
        && DATE_FORMAT.matcher(cell.getDataFormatString()).matches();
  }

  private static String names(List<Sheet> sheets) {
    return sheets.stream()
        .limit(20)
        .map(sheet -> SheetException.quote(sheet.getName()))
        .collect(Collectors.joining(", "));
  }
}
