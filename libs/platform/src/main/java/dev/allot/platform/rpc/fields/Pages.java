package dev.allot.platform.rpc.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.platform.errors.ApiErrors;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Page sizes and tokens. A token holds the key of the last item, so pages survive changes. */
public final class Pages {
  private static final int DEFAULT_SIZE = 100;
  private static final int MAX_SIZE = 10_000;
  private static final int MAX_KEY = 300;
  private static final String MARK = "after:";

  private Pages() {}

  /** How many items to return for a request's {@code page_size}. */
  public static int size(int requested) {
    if (requested < 0) {
      throw ApiErrors.invalid("pageSize", "is negative. Give 1 to 10,000, or leave it out.");
    }
    return requested == 0 ? DEFAULT_SIZE : Math.min(requested, MAX_SIZE);
  }

  /** The items of a page, and the token of the next or else nothing. */
  public record Page<T>(List<T> items, String nextToken) {}

  /** Makes a page of items that were read with a limit of one more than its size. */
  public static <T> Page<T> of(List<T> found, int size, Function<T, String> key) {
    return found.size() > size
        ? new Page<>(found.subList(0, size), token(key.apply(found.get(size - 1))))
        : new Page<>(found, "");
  }

  /** The token of the page after the item with this key. */
  public static String token(String lastKey) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString((MARK + lastKey).getBytes(UTF_8));
  }

  /** Reads a key that is made of names. */
  public static String text(String key) {
    return Names.text("pageToken", key, MAX_KEY);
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
