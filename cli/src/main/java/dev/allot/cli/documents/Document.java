package dev.allot.cli.documents;

import com.google.protobuf.Message;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.RecentUsage;
import dev.allot.slurm.Printable;
import java.util.List;
import java.util.Set;

/**
 * One setting as a file gives it.
 *
 * @param name empty for a kind that has no names
 * @param stated the names of the fields that were written, even with their default values
 * @param members those that an account lists
 * @param place such as "site.yaml:12: document 3"
 */
public record Document(
    Kind kind,
    String name,
    Message message,
    Set<String> stated,
    List<Member> members,
    String place,
    Ensure ensure) {
  /** What applying it brings about. */
  public enum Ensure {
    /** The setting is as the document has it. */
    EXACT,
    /** It exists: one that already does is left as it is. */
    PRESENT,
    ABSENT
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
