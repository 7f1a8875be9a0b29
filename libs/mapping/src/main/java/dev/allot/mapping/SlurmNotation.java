package dev.allot.mapping;

import dev.allot.platform.errors.ApiErrors;
import dev.allot.slurm.SyntaxException;
import java.util.function.Supplier;

/** Reads the fields that are in one of Slurm's notations. */
public final class SlurmNotation {
  private SlurmNotation() {}

  /** The parser's result, or its complaint as the API's error about the field. */
  public static <T> T read(String field, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (SyntaxException e) {
      throw ApiErrors.invalid(field, String.valueOf(e.getMessage()));
    }
  }
}
