package dev.allot.client.apply;

import static dev.allot.slurm.SyntaxException.quote;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.slurm.SyntaxException;
import java.io.StringReader;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML or JSON into the API's messages. It walks the parser's tree of nodes, so that errors
 * can name their lines and no YAML tag can create an object.
 */
public final class YamlReader {
  public static final String API_VERSION = "allot.dev/v1";

  private static final int MAX_DOCUMENTS = 100_000;
  private static final int MAX_ALIASES = 1000;

  /** Bounds what aliases may multiply to. */
  private static final int MAX_VALUES = 2_000_000;

  private final String fileName;
  private final ZonedDateTime now;
  private final List<Document> documents = new ArrayList<>();

  /**
   * The Lists that kubectl prints. Each is read once, because an alias can put one inside itself.
   */
  private final Set<Node> lists = new HashSet<>();

  private int values;

  /** How many messages have been read that are not documents. */
  private int done;

  private YamlReader(String fileName, ZonedDateTime now) {
    this.fileName = fileName;
    this.now = now;
  }

  /** A list at the top is a list of documents, which is how JSON holds several. */
  public static List<Document> read(String text, String fileName, ZonedDateTime now) {
    YamlReader reader = new YamlReader(fileName, now);
    reader.each(text, reader::document);
    if (reader.documents.isEmpty()) {
      throw new SyntaxException(
          fileName + " holds no document; each starts like \"kind: Partition\"");
    }
    return reader.documents;
  }

  /** Messages of one type, which stand alone or in a list under a key, as in a page of the API. */
  public static <B extends Message.Builder> List<B> messages(
      String text, String fileName, ZonedDateTime now, String listKey, Supplier<B> builders) {
    YamlReader reader = new YamlReader(fileName, now);
    List<B> messages = new ArrayList<>();
    reader.each(
        text,
        top -> {
          Map<String, NodeTuple> entries = reader.entries(top, "");
          NodeTuple listed = entries.remove(listKey);
          entries.remove("nextPageToken");
          List<Node> items = List.of(top);
          if (listed != null) {
            if (!(listed.getValueNode() instanceof SequenceNode list) || !entries.isEmpty()) {
              throw reader.wrong(top, listKey, "it takes a list, and no other field beside it");
            }
            items = list.getValue();
          }
          for (Node item : items) {
            reader.count(item, "");
            B builder = builders.get();
            reader.fill(
                builder, builder.getDescriptorForType().getFields(), reader.entries(item, ""), "");
            messages.add(builder);
            reader.done++;
          }
        });
    return messages;
  }

  private void each(String text, Consumer<Node> reader) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(text.length() + 1);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    options.setMergeOnCompose(true);
    try {
      for (Node top : new Yaml(options).composeAll(new StringReader(text))) {
        if (top instanceof SequenceNode list) {
          list.getValue().forEach(reader);
        } else if (!isNull(top)) {
          reader.accept(top);
        }
      }
    } catch (MarkedYAMLException e) {
      String line = e.getProblemMark() == null ? "" : ":" + (e.getProblemMark().getLine() + 1);
      throw new SyntaxException(fileName + line + ": this is not YAML: " + e.getProblem());
    } catch (YAMLException e) {
      throw new SyntaxException(fileName + ": this is not usable YAML: " + e.getMessage());
    }
  }

  private void document(Node node) {
    if (documents.size() == MAX_DOCUMENTS) {
      throw wrong(node, "", "a file holds at most 100,000 documents; split it");
    }
    Map<String, NodeTuple> entries = entries(node, "");
    NodeTuple kindEntry = entries.remove("kind");
    if (kindEntry != null
        && kindEntry.getValueNode() instanceof ScalarNode word
        && word.getValue().equals("List")
        && entries.containsKey("items")
        && entries.get("items").getValueNode() instanceof SequenceNode list
        && lists.add(node)) {
      list.getValue().forEach(this::document);
      return;
    }
    if (kindEntry == null) {
      throw wrong(node, "", "it has no kind; add one of " + SettingKind.words());
    }
    SettingKind kind = scalar(kindEntry.getValueNode(), "kind", SettingKind::named);
    NodeTuple ensured = entries.remove("ensure");
    Document.Ensure ensure =
        ensured == null
            ? (entries.containsKey("apiVersion") ? Document.Ensure.EXACT : Document.Ensure.STATED)
            : scalar(ensured.getValueNode(), "ensure", word -> ensure(kind, word));
    if (entries.containsKey("apiVersion")) {
      entries = ofResource(node, kind, entries);
    }
    Message.Builder builder = kind.newBuilder();
    NodeTuple listed = kind == SettingKind.ACCOUNT ? entries.remove("members") : null;
    StatedFields stated = fill(builder, kind.fields(), entries, "");
    if (builder instanceof Account.Builder account) {
      account
          .setName(account.getName().toLowerCase(Locale.ROOT))
          .setParent(account.getParent().toLowerCase(Locale.ROOT));
    }
    List<Member> members =
        listed == null ? List.of() : members(listed.getValueNode(), part(stated, "members"));
    String name = kind.hasNames() ? builder.getField(kind.fields().getFirst()).toString() : "";
    documents.add(new Document(kind, name, builder.build(), stated, members, place(node), ensure));
  }

  /**
   * A custom resource's fields are its spec's, and its name is its metadata's unless that has one.
   */
  private Map<String, NodeTuple> ofResource(
      Node node, SettingKind kind, Map<String, NodeTuple> parts) {
    if (!scalar(
        requireNonNull(parts.remove("apiVersion")).getValueNode(),
        "apiVersion",
        API_VERSION::equals)) {
      throw wrong(node, "apiVersion", "only " + API_VERSION + " is Allot's");
    }
    NodeTuple spec = parts.remove("spec");
    NodeTuple metadata = parts.remove("metadata");
    parts.remove("status");
    if (!parts.isEmpty()) {
      throw wrong(node, parts.keySet().iterator().next(), "with apiVersion, fields go under spec");
    }
    Map<String, NodeTuple> fields =
        spec == null || isNull(spec.getValueNode())
            ? new LinkedHashMap<>()
            : entries(spec.getValueNode(), "spec");
    NodeTuple name =
        metadata == null ? null : entries(metadata.getValueNode(), "metadata").get("name");
    if (name != null && kind.hasNames()) {
      fields.putIfAbsent("name", name);
    }
    return fields;
  }

  /** Each is a user's name, or the fields of a membership. */
  private List<Member> members(Node node, StatedFields stated) {
    if (!(node instanceof SequenceNode list)) {
      throw wrong(node, "members", "it takes a list; write [alice, bob], or [] for no one");
    }
    Map<String, Member> members = new LinkedHashMap<>();
    for (Node item : list.getValue()) {
      String path = "members[" + members.size() + "]";
      count(item, path);
      Member.Builder member = Member.newBuilder();
      if (item instanceof ScalarNode name) {
        member.setUser(name.getValue());
      } else {
        StatedFields own = fill(member, SettingKind.memberFields(), entries(item, path), path);
        stated.parts().put(member.getUser(), own);
      }
      if (member.getUser().isBlank() || members.put(member.getUser(), member.build()) != null) {
        throw wrong(item, path, "each member needs a user, and is listed once");
      }
    }
    return List.copyOf(members.values());
  }

  private static Document.Ensure ensure(SettingKind kind, String word) {
    boolean inPolicy =
        kind == SettingKind.PARTITION || kind == SettingKind.QOS || kind == SettingKind.RESERVATION;
    if (word.equals("present") && (inPolicy || kind == SettingKind.ACCOUNT)) {
      return Document.Ensure.PRESENT;
    }
    if (word.equals("absent") && inPolicy) {
      return Document.Ensure.ABSENT;
    }
    throw new SyntaxException(
        "a Partition, Qos or Reservation takes present or absent, and an Account takes present");
  }

  private void count(Node node, String path) {
    if (++values > MAX_VALUES) {
      throw wrong(node, path, "a file holds at most 2,000,000 values; split it");
    }
  }

  /** Notes one more part of what is being read, and gives it to be filled. */
  private static StatedFields part(StatedFields whole, String name) {
    return whole.parts().computeIfAbsent(name, _ -> new StatedFields(new LinkedHashMap<>()));
  }

  private StatedFields fill(
      Message.Builder builder,
      List<FieldDescriptor> fields,
      Map<String, NodeTuple> entries,
      String path) {
    StatedFields stated = new StatedFields(new LinkedHashMap<>());
    entries.forEach(
        (key, entry) -> {
          String at = path.isEmpty() ? key : path + "." + key;
          FieldDescriptor field =
              fields.stream()
                  .filter(known -> known.getJsonName().equalsIgnoreCase(key.replace("_", "")))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          wrong(
                              entry.getKeyNode(),
                              at,
                              "there is no such field to set; use "
                                  + fields.stream()
                                      .map(FieldDescriptor::getJsonName)
                                      .collect(Collectors.joining(", "))));
          if (stated.contains(field.getName())) {
            throw wrong(entry.getKeyNode(), at, "it is given twice; keep one");
          }
          if (field.getRealContainingOneof() != null
              && builder.hasOneof(field.getRealContainingOneof())) {
            throw wrong(
                entry.getKeyNode(),
                at,
                "it cannot go with "
                    + builder.getOneofFieldDescriptor(field.getRealContainingOneof()).getJsonName()
                    + "; keep one");
          }
          StatedFields own = part(stated, field.getName());
          if (!isNull(entry.getValueNode())) {
            set(builder, field, entry.getValueNode(), at, own);
          }
        });
    return stated;
  }

  private void set(
      Message.Builder builder, FieldDescriptor field, Node node, String path, StatedFields stated) {
    if (field.isMapField()) {
      entries(node, path)
          .forEach(
              (key, entry) -> {
                StatedFields own = part(stated, key);
                if (isNull(entry.getValueNode())) {
                  return;
                }
                Message.Builder pair = builder.newBuilderForField(field);
                List<FieldDescriptor> parts = field.getMessageType().getFields();
                set(
                    pair.setField(parts.getFirst(), key),
                    parts.getLast(),
                    entry.getValueNode(),
                    path + "." + key,
                    own);
                builder.addRepeatedField(field, pair.build());
              });
    } else if (!field.isRepeated()) {
      value(builder, field, node, path, stated).ifPresent(value -> builder.setField(field, value));
    } else if (node instanceof SequenceNode list) {
      for (int i = 0; i < list.getValue().size(); i++) {
        value(
                builder,
                field,
                list.getValue().get(i),
                path + "[" + i + "]",
                ScalarParser.takesText(field) ? stated : part(stated, Integer.toString(i)))
            .ifPresent(value -> builder.addRepeatedField(field, value));
      }
    } else {
      throw wrong(node, path, "it takes a list; write [a, b], or start each item with \"- \"");
    }
  }

  private Optional<Object> value(
      Message.Builder parent, FieldDescriptor field, Node node, String path, StatedFields stated) {
    count(node, path);
    if (ScalarParser.takesText(field)) {
      return scalar(node, path, text -> ScalarParser.read(field, text, now));
    }
    Message.Builder builder = parent.newBuilderForField(field);
    stated
        .parts()
        .putAll(
            fill(builder, field.getMessageType().getFields(), entries(node, path), path).parts());
    return Optional.of(builder.build());
  }

  private <T> T scalar(Node node, String path, Function<String, T> reader) {
    if (!(node instanceof ScalarNode scalar)) {
      throw wrong(node, path, "it takes one value; join a host list with commas, inside quotes");
    }
    try {
      return reader.apply(scalar.getValue());
    } catch (SyntaxException e) {
      throw wrong(node, path, String.valueOf(e.getMessage()));
    }
  }

  private Map<String, NodeTuple> entries(Node node, String path) {
    if (!(node instanceof MappingNode mapping)) {
      throw wrong(node, path, "it takes fields; write each as \"name: value\"");
    }
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = scalar(entry.getKeyNode(), path, text -> text);
      if (entries.put(key, entry) != null) {
        throw wrong(
            entry.getKeyNode(),
            path,
            quote(key) + " is given twice; keep one, or start a new document with ---");
      }
    }
    return entries;
  }

  private static boolean isNull(Node node) {
    return node.getTag().equals(Tag.NULL);
  }

  private String place(Node node) {
    return fileName
        + ":"
        + (node.getStartMark().getLine() + 1)
        + ": document "
        + (documents.size() + done + 1);
  }

  private SyntaxException wrong(Node node, String path, String problem) {
    return path.isEmpty()
        ? new DocumentException(place(node), ": ", problem)
        : new DocumentException(place(node), ", ", "field " + quote(path) + ": " + problem);
  }
}
