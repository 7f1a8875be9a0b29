package dev.allot.client.apply;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.RecentUsage;
import dev.allot.slurm.Printable;
import java.util.List;
import java.util.Set;

/**
 * One YAML document, which describes one setting such as a partition or an account.
 *
 * @param name empty for a kind that has no names
 * @param stated what was written. The parts of an account's members go by their users.
 * @param members those that an account lists
 * @param place such as "site.yaml:12: document 3"
 */
public record Document(
    SettingKind kind,
    String name,
    Message message,
    StatedFields stated,
    List<Member> members,
    String place,
    Ensure ensure) {
  /** Even --replace must not lift a pause or move a reservation unless it is told to. */
  private static final Set<String> KEPT_UNLESS_STATED = Set.of("paused", "start_time");

  /** What applying it brings about. */
  public enum Ensure {
    /** What the document states is so, and the rest stays. */
    STATED,
    /** The setting is as the document has it. */
    EXACT,
    /** It exists: one that already does is left as it is. */
    PRESENT,
    ABSENT
  }

  /** A copy that also resets the fields that it leaves out. */
  Document whole() {
    return ensure == Ensure.STATED
        ? new Document(kind, name, message, stated, members, place, Ensure.EXACT)
        : this;
  }

  /** The fields that it changes in a setting that already exists. */
  StatedFields changing() {
    StatedFields parts =
        ensure != Ensure.EXACT
            ? stated
            : StatedFields.of(
                kind.fields().stream()
                    .map(FieldDescriptor::getName)
                    .filter(field -> !KEPT_UNLESS_STATED.contains(field) || stated.contains(field))
                    .toList());
    return parts.without("name", "account", "members", "capacity", "gpu_types");
  }

  /** What it makes of a setting. A topology is replaced whole, as its parts make no sense alone. */
  Message after(Message present) {
    return kind == SettingKind.TOPOLOGY ? message : SettingMerger.of(present, message, changing());
  }

  /** The fields that it changes in a member whom it lists, and who already exists. */
  StatedFields changing(Member listed) {
    StatedFields parts =
        ensure == Ensure.EXACT
            ? StatedFields.of(List.of("terms", "is_default"))
            : stated.part("members").part(listed.getUser());
    // A default moves only when another account claims it.
    return listed.getIsDefault() ? parts.without("user") : parts.without("user", "is_default");
  }

  /** Whether the members whom it does not list leave its account. */
  boolean removesOtherMembers() {
    return stated.contains("members") && (ensure == Ensure.EXACT || members.isEmpty());
  }

  /** Such as "Partition batch". */
  public String title() {
    if (message instanceof RecentUsage usage) {
      return Printable.line(
          kind.word()
              + " of "
              + (usage.getUser().isEmpty() ? "everyone" : usage.getUser())
              + " in "
              + usage.getAccount());
    }
    return Printable.line(kind.word() + (name.isEmpty() ? "" : " " + name));
  }
}
