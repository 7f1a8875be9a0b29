package dev.allot.scheduler.api.policy;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.UpdateMasks;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The get, list, create, update and delete methods for one list in the policy, such as the
 * partitions. Each item has a {@code name}. Some kinds also have {@code is_default}, which only one
 * item may set.
 */
final class PolicyListMethods<M extends Message> {
  private static final String NAME = "name";

  private final PolicyEditor editor;
  private final String kind;
  private final Class<M> type;
  private final FieldDescriptor list;
  private final FieldDescriptor name;
  private final @Nullable FieldDescriptor isDefault;
  private final BiFunction<Optional<M>, M, M> completed;

  /**
   * A catalogue of one field of the stored policy.
   *
   * @param kind what an item is called in a message
   * @param completed fills in or refuses an item that is about to be stored, given the one that it
   *     replaces
   */
  PolicyListMethods(
      PolicyEditor editor,
      String kind,
      Class<M> type,
      int listNumber,
      BiFunction<Optional<M>, M, M> completed) {
    this.editor = editor;
    this.kind = kind;
    this.type = type;
    this.list = StoredPolicy.getDescriptor().findFieldByNumber(listNumber);
    this.name = list.getMessageType().findFieldByName(NAME);
    this.isDefault = list.getMessageType().findFieldByName("is_default");
    this.completed = completed;
  }

  M get(Policy policy, String wanted) {
    return find(byName(PolicyMessages.stored(policy)), wanted);
  }

  List<M> list(Policy policy) {
    return List.copyOf(byName(PolicyMessages.stored(policy)).values());
  }

  Policy create(M item) {
    return change(
        items -> {
          if (items.containsKey(nameOf(item))) {
            throw ApiErrors.alreadyExists(
                "There is already a %s %s. Update it instead.".formatted(kind, nameOf(item)));
          }
          put(items, item);
        });
  }

  Policy update(M given, FieldMask mask, String... outputOnly) {
    List<String> changeable =
        new ArrayList<>(
            list.getMessageType().getFields().stream().map(FieldDescriptor::getName).toList());
    changeable.remove(NAME);
    changeable.removeAll(List.of(outputOnly));
    List<String> paths = UpdateMasks.paths(mask, given, NAME, changeable);
    return change(
        items ->
            put(
                items,
                type.cast(
                    UpdateMasks.merge(paths, given, find(items, nameOf(given)).toBuilder())
                        .build())));
  }

  void delete(String unwanted) {
    try {
      change(items -> items.remove(nameOf(find(items, unwanted))));
    } catch (StatusRuntimeException refusal) {
      // The policy was sound with the item, so the fault is in what still needs it.
      Status status = refusal.getStatus();
      throw status.getCode() == Status.Code.INVALID_ARGUMENT
          ? ApiErrors.precondition(
              "The %s %s is still needed. %s".formatted(kind, unwanted, status.getDescription()))
          : refusal;
    }
  }

  private Policy change(Consumer<Map<String, M>> edit) {
    return editor.change(
        draft -> {
          Map<String, M> items = byName(draft);
          edit.accept(items);
          draft.setField(list, List.copyOf(items.values()));
        });
  }

  private void put(Map<String, M> items, M item) {
    FieldDescriptor flag = isDefault;
    if (flag != null && item.hasField(flag)) {
      items.replaceAll((_, other) -> type.cast(other.toBuilder().clearField(flag).build()));
    }
    items.put(nameOf(item), completed.apply(Optional.ofNullable(items.get(nameOf(item))), item));
  }

  private M find(Map<String, M> items, String wanted) {
    M item = items.get(wanted);
    if (item == null) {
      throw ApiErrors.notFound("There is no " + kind + " " + ApiErrors.quote(wanted) + ".");
    }
    return item;
  }

  private Map<String, M> byName(MessageOrBuilder policy) {
    Map<String, M> items = new TreeMap<>();
    for (Object item : (List<?>) policy.getField(list)) {
      items.put(nameOf(type.cast(item)), type.cast(item));
    }
    return items;
  }

  private String nameOf(M item) {
    return (String) item.getField(name);
  }
}
