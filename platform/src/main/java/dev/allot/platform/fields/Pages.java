package dev.allot.platform.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.platform.errors.ApiErrors;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;

/** Page sizes and tokens. A token holds the key of the last item, so pages survive changes. */
public final class Pages {
  private static final int DEFAULT_SIZE = 100;
  private static final int MAX_SIZE = 10_000;
  private static final String MARK = "after:";

  private Pages() {}

  /** How many items to return for a request's {@code page_size}. */
  public static int size(int requested) {
    if (requested < 0) {
      throw ApiErrors.invalid("pageSize", "is negative. Give 1 to 10,000, or leave it out.");
    }
    return requested == 0 ? DEFAULT_SIZE : Math.min(requested, MAX_SIZE);
  }

  /** The token of the page after the item with this key. */
  public static String token(String lastKey) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString((MARK + lastKey).getBytes(UTF_8));
  }

  /** The key in a token, or nothing for the first page. */
  public static <K> Optional<K> lastKey(String token, Function<String, K> parse) {
    if (token.isEmpty()) {
      return Optional.empty();
    }
    try {
      String text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
      if (text.startsWith(MARK)) {
        return Optional.of(parse.apply(text.substring(MARK.length())));
      }
    } catch (IllegalArgumentException _) {
      // Refused below, like any other text that is not one of our tokens.
    }
    throw ApiErrors.invalid(
        "pageToken", "is not a token of this list. Pass the nextPageToken of the page before.");
  }
}
