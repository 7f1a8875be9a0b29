package dev.allot.sheets;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.SequencedMap;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes tables as the sheets of an .xlsx workbook. Text is stored as text, so it is never taken
 * for a formula.
 */
public final class WorkbookWriter {
  private WorkbookWriter() {}

  /** By their names, sheets whose first row has the headings. A {@link Number} is stored as one. */
  public static void write(SequencedMap<String, List<List<Object>>> sheets, OutputStream out)
      throws IOException {
    try (Workbook workbook = new Workbook(out, "Allot", null)) {
      sheets.forEach((name, rows) -> fill(workbook.newWorksheet(name), rows));
    }
  }

  private static void fill(Worksheet sheet, List<List<Object>> rows) {
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < rows.get(row).size(); column++) {
        Object cell = rows.get(row).get(column);
        if (cell instanceof Number number) {
          sheet.value(row, column, number);
        } else if (!cell.toString().isEmpty()) {
          sheet.value(row, column, cell.toString());
        }
      }
    }
    sheet.range(0, 0, 0, rows.getFirst().size() - 1).style().bold().set();
    sheet.freezePane(0, 1);
  }
}
