package dev.allot.client.apply;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which parts of a setting a document mentions, even if it gives a default or no value.
 *
 * @param parts by a field's name, a map's key or a list's index; none if the value is given whole
 */
public record StatedFields(Map<String, StatedFields> parts) {
  static final StatedFields WHOLE = new StatedFields(Map.of());

  /** These fields, each given whole. */
  static StatedFields of(List<String> fields) {
    Map<String, StatedFields> parts = new LinkedHashMap<>();
    fields.forEach(field -> parts.put(field, WHOLE));
    return new StatedFields(parts);
  }

  public boolean contains(String part) {
    return parts.containsKey(part);
  }

  boolean isWhole() {
    return parts.isEmpty();
  }

  StatedFields part(String part) {
    return parts.getOrDefault(part, WHOLE);
  }

  StatedFields without(String... names) {
    Map<String, StatedFields> rest = new LinkedHashMap<>(parts);
    List.of(names).forEach(rest::remove);
    return new StatedFields(rest);
  }
}
