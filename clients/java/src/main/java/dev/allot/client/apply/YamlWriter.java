package dev.allot.client.apply;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Prints settings as the documents that {@link YamlReader} reads, with the API's JSON values. */
public final class YamlWriter {
  private YamlWriter() {}

  public static String write(SettingKind kind, List<? extends Message> settings) {
    return dump(settings.stream().map(setting -> document(kind, setting)).toList());
  }

  /** A service's settings. */
  public static String tree(Map<String, Object> settings) {
    return dump(List.of(settings));
  }

  /** Messages of no kind, each with all of its fields. */
  public static String messages(List<? extends Message> messages) {
    return dump(
        messages.stream().map(one -> fields(one, one.getDescriptorForType().getFields())).toList());
  }

  /** Accounts, each with its members. */
  public static String accounts(List<Account> accounts, List<Member> members) {
    return dump(accountDocuments(accounts, members));
  }

  static List<Map<String, Object>> accountDocuments(List<Account> accounts, List<Member> members) {
    Map<String, List<Member>> byAccount =
        members.stream().collect(Collectors.groupingBy(Member::getAccount));
    List<Map<String, Object>> documents = new ArrayList<>();
    for (Account account : accounts) {
      Map<String, Object> document = document(SettingKind.ACCOUNT, account);
      document.put(
          "members",
          new ArrayList<>(
              byAccount.getOrDefault(account.getName(), List.of()).stream()
                  .map(member -> fields(member, SettingKind.memberFields()))
                  .toList()));
      documents.add(document);
    }
    return documents;
  }

  static Map<String, Object> document(SettingKind kind, Message setting) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("kind", kind.word());
    document.putAll(fields(setting, kind.fields()));
    return document;
  }

  static String dump(List<Map<String, Object>> documents) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setExplicitStart(true);
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    // Escapes keep every control character off the terminal.
    options.setAllowUnicode(false);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(options).dumpAll(documents.iterator());
  }

  static Map<String, Object> fields(Message message, List<FieldDescriptor> wanted) {
    Map<String, Object> fields = new LinkedHashMap<>();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (wanted.contains(field)) {
                fields.put(
                    field.getJsonName(),
                    field.isMapField() ? map(field, (List<?>) value) : plain(value));
              }
            });
    return fields;
  }

  private static Map<String, Object> map(FieldDescriptor field, List<?> pairs) {
    List<FieldDescriptor> parts = field.getMessageType().getFields();
    Map<String, Object> map = new TreeMap<>();
    for (Object item : pairs) {
      Message pair = (Message) item;
      map.put(pair.getField(parts.getFirst()).toString(), plain(pair.getField(parts.getLast())));
    }
    return map;
  }

  private static Object plain(Object value) {
    return switch (value) {
      case List<?> list -> new ArrayList<>(list.stream().map(YamlWriter::plain).toList());
      case com.google.protobuf.Duration length -> Durations.toString(length);
      case com.google.protobuf.Timestamp time -> Timestamps.toString(time);
      case Message message -> fields(message, message.getDescriptorForType().getFields());
      case EnumValueDescriptor choice -> choice.getName();
      default -> value;
    };
  }
}
