package dev.allot.client.apply;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Merges the fields that a document states into an existing setting. Messages are merged by field,
 * maps by key, and lists of named messages by name. Any other value is replaced, as is one that the
 * document states to be empty.
 */
final class SettingMerger {
  private static final String NAME = "name";

  private SettingMerger() {}

  static Message of(Message present, Message given, StatedFields stated) {
    Message.Builder merged = present.toBuilder();
    stated
        .parts()
        .forEach(
            (name, part) -> {
              FieldDescriptor field = present.getDescriptorForType().findFieldByName(name);
              if (!part.isWhole()) {
                merged.setField(
                    field, merge(field, present.getField(field), given.getField(field), part));
              } else if (field.isRepeated() || given.hasField(field)) {
                merged.setField(field, given.getField(field));
              } else {
                merged.clearField(field);
              }
            });
    return merged.build();
  }

  /** The paths of an update's mask, as narrow as a mask can be. */
  static List<String> paths(Descriptor type, StatedFields stated) {
    List<String> paths = new ArrayList<>();
    stated
        .parts()
        .forEach(
            (name, part) -> {
              FieldDescriptor field = type.findFieldByName(name);
              if (part.isWhole() || field.isRepeated()) {
                paths.add(name);
              } else {
                paths(field.getMessageType(), part).forEach(path -> paths.add(name + "." + path));
              }
            });
    return paths;
  }

  private static Object merge(
      FieldDescriptor field, Object present, Object given, StatedFields stated) {
    if (!field.isRepeated()) {
      return of((Message) present, (Message) given, stated);
    }
    if (field.isMapField()) {
      return byKey(field.getMessageType(), messages(present), messages(given), stated);
    }
    FieldDescriptor name = field.getMessageType().findFieldByName(NAME);
    return name == null ? given : byName(name, messages(present), messages(given), stated);
  }

  /** A key that is stated with no value is removed. */
  private static List<Message> byKey(
      Descriptor entry, List<Message> present, List<Message> given, StatedFields stated) {
    FieldDescriptor key = entry.getFields().getFirst();
    Map<Object, Message> former = index(key, present);
    List<Message> merged =
        new ArrayList<>(
            present.stream()
                .filter(pair -> !stated.contains(pair.getField(key).toString()))
                .toList());
    for (Message pair : given) {
      StatedFields value = stated.part(pair.getField(key).toString());
      merged.add(
          of(
              former.getOrDefault(pair.getField(key), pair),
              pair,
              new StatedFields(Map.of(entry.getFields().getLast().getName(), value))));
    }
    return merged;
  }

  /**
   * The items that are named come in the document's order, and those that are not keep their
   * places.
   */
  private static List<Message> byName(
      FieldDescriptor name, List<Message> present, List<Message> given, StatedFields stated) {
    Map<Object, Message> former = index(name, present);
    Set<Object> named = index(name, given).keySet();
    Deque<Message> waiting = new ArrayDeque<>();
    for (int i = 0; i < given.size(); i++) {
      Message item = given.get(i);
      waiting.add(
          of(
              former.getOrDefault(item.getField(name), item),
              item,
              stated.part(Integer.toString(i))));
    }
    List<Message> merged = new ArrayList<>();
    for (Message item : present) {
      boolean placed = !named.contains(item.getField(name));
      if (placed) {
        merged.add(item);
      }
      // New items come with the next one that there was.
      while (!placed && !waiting.isEmpty()) {
        merged.add(waiting.remove());
        placed = former.containsKey(merged.getLast().getField(name));
      }
    }
    merged.addAll(waiting);
    return merged;
  }

  private static Map<Object, Message> index(FieldDescriptor key, List<Message> items) {
    Map<Object, Message> index = new HashMap<>();
    items.forEach(item -> index.put(item.getField(key), item));
    return index;
  }

  private static List<Message> messages(Object list) {
    return ((List<?>) list).stream().map(Message.class::cast).toList();
  }
}
