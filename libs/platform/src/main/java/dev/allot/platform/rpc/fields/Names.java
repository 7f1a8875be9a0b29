package dev.allot.platform.rpc.fields;

import com.google.common.base.CharMatcher;
import dev.allot.platform.errors.ApiErrors;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names and free text that requests may carry. */
public final class Names {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@$+-]{0,127}");

  private Names() {}

  /** Checks the name of a user, account, partition or node, and returns it. */
  public static String name(String field, String value) {
    if (!NAME.matcher(value).matches()) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(value)
              + " is not a valid name. Use 1 to 128 letters, digits and _ . @ $ + -, starting"
              + " with a letter, a digit or _.");
    }
    return value;
  }

  /** Checks an account's name, and returns it in lower case: as in Slurm, case does not matter. */
  public static String account(String field, String value) {
    return name(field, value).toLowerCase(Locale.ROOT);
  }

  /** Checks the name of a group in the site's directory, which may have spaces, and returns it. */
  public static String group(String field, String value) {
    if (!value.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N} _.@$+-]{0,127}")) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(value)
              + " is not a valid name of a group. Use 1 to 128 letters, digits, spaces and _ . @ $ + -.");
    }
    return value;
  }

  /** Checks the name of a container image, and returns it. */
  public static String image(String field, String value) {
    if (!value.matches("[A-Za-z0-9][A-Za-z0-9_.:/@+-]{0,511}")) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(value)
              + " is not the name of an image in a registry. Give one such as python:3.13.");
    }
    return value;
  }

  /** Checks one line of a user's text, and returns it. */
  public static String text(String field, String value, int maxCharacters) {
    if (value.length() > maxCharacters) {
      throw ApiErrors.invalid(
          field,
          "is %,d characters long. Shorten it to %,d.".formatted(value.length(), maxCharacters));
    }
    if (CharMatcher.javaIsoControl().matchesAnyOf(value)) {
      throw ApiErrors.invalid(field, "holds a line break or another control character. Remove it.");
    }
    return value;
  }
}
