package dev.allot.accounting.store;

import com.google.common.collect.Sets;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import dev.allot.platform.rpc.fields.Ranges;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Describes the difference between two messages, for the audit trail. */
public final class AuditDiff {
  private static final String NOTHING = "none";

  private AuditDiff() {}

  /** Such as "terms.shares: 1 -> 5; description: none -> Optics". */
  public static String between(Message before, Message after) {
    Map<String, String> was = values(before);
    Map<String, String> is = values(after);
    StringJoiner text = new StringJoiner("; ");
    for (String path : new TreeSet<>(Sets.union(was.keySet(), is.keySet()))) {
      if (!Objects.equals(was.get(path), is.get(path))) {
        text.add(
            path
                + ": "
                + was.getOrDefault(path, NOTHING)
                + " -> "
                + is.getOrDefault(path, NOTHING));
      }
    }
    return text.toString();
  }

  /** Such as "parent: root; terms.shares: 5". */
  public static String of(Message whole) {
    return values(whole).entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue())
        .collect(Collectors.joining("; "));
  }

  private static Map<String, String> values(Message message) {
    Map<String, String> values = new TreeMap<>();
    add("", message, values);
    return values;
  }

  private static void add(String path, Object value, Map<String, String> values) {
    switch (value) {
      case com.google.protobuf.Duration duration -> values.put(path, Durations.toString(duration));
      case Double number -> values.put(path, Ranges.text(number));
      case Message message -> {
        String prefix = path.isEmpty() ? "" : path + ".";
        message
            .getAllFields()
            .forEach((field, part) -> addField(prefix + field.getJsonName(), field, part, values));
      }
      default -> values.put(path, value.toString());
    }
  }

  private static void addField(
      String path, FieldDescriptor field, Object value, Map<String, String> values) {
    if (value instanceof List<?> items && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      for (int i = 0; i < items.size(); i++) {
        if (items.get(i) instanceof MapEntry<?, ?> entry) {
          add(path + "." + entry.getKey(), entry.getValue(), values);
        } else {
          add(path + "[" + i + "]", items.get(i), values);
        }
      }
    } else {
      add(path, value, values);
    }
  }
}
