package dev.allot.client.apply;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Describes each value that differs between two settings, as in "rank.tier: 1 -> 2". */
final class SettingDiff {
  private static final String NOTHING = "unset";

  private SettingDiff() {}

  static List<String> of(
      String prefix, Message before, Message after, List<FieldDescriptor> fields) {
    Map<String, String> was = new LinkedHashMap<>();
    Map<String, String> is = new LinkedHashMap<>();
    YamlWriter.fields(before, fields).forEach((name, value) -> add(prefix + name, value, was));
    YamlWriter.fields(after, fields).forEach((name, value) -> add(prefix + name, value, is));
    return Stream.concat(was.keySet().stream(), is.keySet().stream())
        .distinct()
        .filter(
            path -> !path.equals(prefix + "name") && !Objects.equals(was.get(path), is.get(path)))
        .map(path -> line(path, was.getOrDefault(path, NOTHING), is.getOrDefault(path, NOTHING)))
        .toList();
  }

  static String line(String path, Object before, Object after) {
    return path + ": " + before + " -> " + after;
  }

  private static void add(String path, Object value, Map<String, String> values) {
    switch (value) {
      case Map<?, ?> map when !map.isEmpty() ->
          map.forEach((key, part) -> add(path + "." + key, part, values));
      case List<?> list
          when list.stream()
              .allMatch(item -> item instanceof Map<?, ?> map && map.containsKey("name")) -> {
        List<Object> names = new ArrayList<>();
        values.put(path, "");
        for (Object item : list) {
          Map<?, ?> parts = new LinkedHashMap<>((Map<?, ?>) item);
          names.add(parts.remove("name"));
          add(path + "[" + names.getLast() + "]", parts, values);
        }
        values.put(path, names.toString());
      }
      case Double number ->
          values.put(
              path,
              Double.isFinite(number)
                  ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                  : number.toString());
      default -> values.put(path, value.toString());
    }
  }
}
