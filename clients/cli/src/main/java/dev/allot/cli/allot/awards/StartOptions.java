package dev.allot.cli.allot.awards;

import dev.allot.slurm.SyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options --start and --year, either of which gives an award's first day. */
final class StartOptions {
  @Option(
      names = "--start",
      paramLabel = "DATE",
      description = "The first day, such as 2027-04-01.")
  @Nullable String start;

  @Option(names = "--year", paramLabel = "YEAR", description = "The same as --start YEAR-04-01.")
  @Nullable String year;

  @Nullable String date() {
    if (start != null && year != null) {
      throw new SyntaxException("--start and --year each give the first day; keep one");
    }
    if (year != null && !year.matches("\\d{4}")) {
      throw new SyntaxException(SyntaxException.quote(year) + " is not a year; write it like 2027");
    }
    return year == null ? start : year + "-04-01";
  }
}
