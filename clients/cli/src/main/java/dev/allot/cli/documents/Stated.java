package dev.allot.cli.documents;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a document writes of a value, even as a default or as nothing.
 *
 * @param parts by a field's name, a map's key or a list's index; none if the value is given whole
 */
public record Stated(Map<String, Stated> parts) {
  static final Stated WHOLE = new Stated(Map.of());

  /** These fields, each given whole. */
  static Stated of(List<String> fields) {
    Map<String, Stated> parts = new LinkedHashMap<>();
    fields.forEach(field -> parts.put(field, WHOLE));
    return new Stated(parts);
  }

  public boolean contains(String part) {
    return parts.containsKey(part);
  }

  boolean isWhole() {
    return parts.isEmpty();
  }

  Stated part(String part) {
    return parts.getOrDefault(part, WHOLE);
  }

  Stated without(String... names) {
    Map<String, Stated> rest = new LinkedHashMap<>(parts);
    List.of(names).forEach(rest::remove);
    return new Stated(rest);
  }
}
