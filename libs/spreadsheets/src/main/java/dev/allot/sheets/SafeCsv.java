package dev.allot.sheets;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** Writes rows that a spreadsheet opens as values, never as formulas. */
public final class SafeCsv {
  private static final Pattern FORMULA = Pattern.compile("[\\s\\h']*+[=+\\-@].*", Pattern.DOTALL);

  /** Where a spreadsheet that splits at semicolons would begin another cell. */
  private static final Pattern INNER_FORMULA = Pattern.compile(";(?=[\\h\"]*+[=+\\-@])");

  private SafeCsv() {}

  /** A {@link Number} is written plainly; any other cell is text. Each row ends in a line feed. */
  public static String write(List<? extends List<?>> rows) {
    StringWriter text = new StringWriter();
    try (CsvWriter writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      rows.forEach(row -> writer.writeRecord(row.stream().map(SafeCsv::cell).toList()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static String cell(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return number(new BigDecimal(number.toString()));
    }
    String text =
        value
            .toString()
            .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]", " ");
    return (FORMULA.matcher(text).matches() ? "'" : "")
        + INNER_FORMULA.matcher(text).replaceAll(";'");
  }

  static String number(BigDecimal number) {
    BigDecimal plain = number.stripTrailingZeros();
    // With three decimals, 1.234 would be a thousand and more to half of the world.
    return (plain.scale() == 3 ? plain.setScale(4) : plain).toPlainString();
  }

  /** Text as it was before {@link #write} guarded it. */
  static String unguarded(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).matches() ? cell.substring(1) : cell;
  }
}
