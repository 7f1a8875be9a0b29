package dev.allot.client.apply;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Topology;
import dev.allot.api.v1.User;
import dev.allot.slurm.SyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The kinds of document, in the order of applying. Each may refer to the kinds before it. */
public enum SettingKind {
  NODE(Node.getDefaultInstance(), "/v1/nodes"),
  TOPOLOGY(Topology.getDefaultInstance(), "/v1/topology"),
  QOS(Qos.getDefaultInstance(), "/v1/qos"),
  PARTITION(Partition.getDefaultInstance(), "/v1/partitions"),
  RESERVATION(Reservation.getDefaultInstance(), "/v1/reservations"),
  POLICY(Policy.getDefaultInstance(), "/v1/policy"),
  PROGRAMME(Programme.getDefaultInstance(), "/v1/programme"),
  ACCOUNT(Account.getDefaultInstance(), "/v1/accounts"),
  AWARD(Award.getDefaultInstance(), "/v1/awards"),
  USER(User.getDefaultInstance(), "/v1/users"),
  RECENT_USAGE(RecentUsage.getDefaultInstance(), "/v1/accounts:batchChange");

  @SuppressWarnings("ImmutableEnumChecker") // Messages are immutable.
  private final Message prototype;

  private final String path;

  SettingKind(Message prototype, String path) {
    this.prototype = prototype;
    this.path = path;
  }

  /** Takes the word in any case. */
  public static SettingKind named(String word) {
    return Arrays.stream(values())
        .filter(kind -> kind.word().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                new SyntaxException(
                    SyntaxException.quote(word) + " is not a kind; use " + words()));
  }

  static String words() {
    return Arrays.stream(values()).map(SettingKind::word).collect(Collectors.joining(", "));
  }

  /** The name that a document's "kind" field uses. */
  public String word() {
    return prototype.getDescriptorForType().getName();
  }

  /** The API path of the collection or, if there is only one such setting, of that. */
  public String path() {
    return path;
  }

  public boolean hasNames() {
    return this != TOPOLOGY && this != POLICY && this != PROGRAMME && this != RECENT_USAGE;
  }

  Message.Builder newBuilder() {
    return prototype.newBuilderForType();
  }

  /** The fields of a member that an account lists. */
  public static List<FieldDescriptor> memberFields() {
    return Member.getDescriptor().getFields().stream()
        .filter(field -> field.getNumber() != Member.ACCOUNT_FIELD_NUMBER)
        .toList();
  }

  /** The fields that a document may set. The others are read-only. */
  public List<FieldDescriptor> fields() {
    return prototype.getDescriptorForType().getFields().stream()
        .filter(
            field ->
                this == NODE
                    ? Set.of(
                            "name",
                            "capacity",
                            "gpu_types",
                            "features",
                            "weight",
                            "generic_resources",
                            "comment")
                        .contains(field.getName())
                    : !Set.of("warnings", "next_start_time", "amendments")
                        .contains(field.getName()))
        .toList();
  }
}
