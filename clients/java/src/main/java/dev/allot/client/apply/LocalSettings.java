package dev.allot.client.apply;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.RecentUsage;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The settings that a cluster would have after some plans were applied, worked out without one. The
 * checks that only a cluster makes are left to the caller.
 */
public final class LocalSettings {
  private final Map<SettingKind, SortedMap<String, Message>> settings =
      new EnumMap<>(SettingKind.class);
  private final SortedMap<String, SortedMap<String, Member>> members = new TreeMap<>();
  private final List<RecentUsage> usage = new ArrayList<>();

  /** Adds or replaces a setting. If it is the default of its kind, no other stays so. */
  public void put(SettingKind kind, String name, Message setting) {
    FieldDescriptor flag = setting.getDescriptorForType().findFieldByName("is_default");
    if (flag != null && setting.hasField(flag)) {
      of(kind).replaceAll((_, other) -> other.toBuilder().clearField(flag).build());
    }
    of(kind).put(name, setting);
  }

  public void apply(ApplyPlan plan) {
    for (Document document : plan.documents()) {
      Message present = of(document.kind()).get(document.name());
      if (document.message() instanceof RecentUsage used) {
        usage.add(used);
      } else if (document.ensure() == Document.Ensure.ABSENT) {
        of(document.kind()).remove(document.name());
      } else if (present == null || document.ensure() != Document.Ensure.PRESENT) {
        put(
            document.kind(),
            document.name(),
            present == null ? document.message() : after(document, present));
        if (document.stated().contains("members")) {
          applyMembers(document);
        }
      }
    }
  }

  public boolean has(SettingKind kind, String name) {
    return of(kind).containsKey(name);
  }

  /** By name. */
  public <M extends Message> List<M> all(SettingKind kind, Class<M> type) {
    return of(kind).values().stream().map(type::cast).toList();
  }

  /** The setting of a kind that has no names, if any document has stated it. */
  public <M extends Message> Optional<M> only(SettingKind kind, Class<M> type) {
    return all(kind, type).stream().findFirst();
  }

  public List<Member> members() {
    return members.values().stream().flatMap(byUser -> byUser.values().stream()).toList();
  }

  /** In the order in which it was set. */
  public List<RecentUsage> usage() {
    return List.copyOf(usage);
  }

  /** With no agent to say what a node has, the documents say that too. */
  private static Message after(Document document, Message present) {
    Message changed = document.after(present);
    return document.kind() == SettingKind.NODE
        ? SettingMerger.of(
            changed,
            document.message(),
            document.stated().without("name", "features", "weight", "generic_resources", "comment"))
        : changed;
  }

  private void applyMembers(Document document) {
    SortedMap<String, Member> before = members.getOrDefault(document.name(), new TreeMap<>());
    SortedMap<String, Member> after = document.removesOtherMembers() ? new TreeMap<>() : before;
    for (Member listed : document.members()) {
      Member given = listed.toBuilder().setAccount(document.name()).build();
      Member present = before.get(given.getUser());
      after.put(
          given.getUser(),
          present == null
              ? given
              : (Member) SettingMerger.of(present, given, document.changing(given)));
    }
    members.put(document.name(), after);
  }

  private SortedMap<String, Message> of(SettingKind kind) {
    return settings.computeIfAbsent(kind, _ -> new TreeMap<>());
  }
}
