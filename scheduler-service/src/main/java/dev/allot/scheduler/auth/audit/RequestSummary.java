package dev.allot.scheduler.auth.audit;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Job;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Summarises a request for the audit log. A text field is left out unless it is known to hold no
 * secret, so new fields are safe by default.
 */
final class RequestSummary {
  private static final int MAX_TEXT = 200;
  private static final int MAX_DETAIL = 1000;
  private static final int MAX_ITEMS = 20;
  private static final String LEFT_OUT = "...";

  /** In the order in which they are joined. */
  private static final List<String> KEYS =
      List.of(
          "kind", "id", "name", "portal", "subject", "job_id", "account", "user", "owner",
          "program");

  private static final Set<String> HARMLESS =
      Set.of(
          "users",
          "accounts",
          "owners",
          "names",
          "partition",
          "partitions",
          "qos",
          "default_qos",
          "reservation",
          "reservations",
          "reason",
          "paths",
          "signal",
          "nodes",
          "features",
          "parent",
          "coordinators",
          "members",
          "date",
          "start_date",
          "end_date",
          "dependency");

  /** Someone may paste a token where its id belongs. */
  private static final Pattern TOKEN = Pattern.compile("eyJ[\\w-]{8,}[\\w.-]*|join_[\\w-]{43}");

  private RequestSummary() {}

  /** The names in the request or, if it has none, in the resource that it carries. */
  static String target(Message request) {
    String own = keys(request);
    return !own.isEmpty()
        ? own
        : request.getAllFields().values().stream()
            .filter(Message.class::isInstance)
            .findFirst()
            .map(resource -> keys((Message) resource))
            .orElse("");
  }

  static String detail(Message request) {
    StringBuilder text = new StringBuilder();
    fields(request, text);
    return cut(text.toString(), MAX_DETAIL);
  }

  static String clean(String text) {
    return TOKEN.matcher(cut(text, MAX_TEXT)).replaceAll(LEFT_OUT).replaceAll("\\p{Cc}", "?");
  }

  private static String keys(Message message) {
    return clean(
        KEYS.stream()
            .map(message.getDescriptorForType()::findFieldByName)
            .filter(field -> field != null && !field.isRepeated())
            .map(message::getField)
            .filter(value -> value instanceof String text && !text.isEmpty())
            .map(String::valueOf)
            // A job is known by its id, and whatever else a request says of it is a change.
            .limit(message instanceof Job ? 1 : KEYS.size())
            .collect(Collectors.joining("/")));
  }

  private static void fields(Message message, StringBuilder text) {
    String separator = "";
    for (Map.Entry<FieldDescriptor, Object> entry : message.getAllFields().entrySet()) {
      FieldDescriptor field = entry.getKey();
      text.append(separator).append(field.getJsonName()).append('=');
      separator = " ";
      if (entry.getValue() instanceof List<?> items) {
        text.append('[');
        for (int i = 0; i < items.size(); i++) {
          text.append(i == 0 ? "" : ",");
          if (i == MAX_ITEMS || text.length() > MAX_DETAIL) {
            text.append(items.size() - i).append(" more");
            break;
          }
          value(field, items.get(i), text);
        }
        text.append(']');
      } else {
        value(field, entry.getValue(), text);
      }
    }
  }

  private static void value(FieldDescriptor field, Object value, StringBuilder text) {
    switch (value) {
      case Timestamp time when Timestamps.isValid(time) -> text.append(Timestamps.toString(time));
      case Duration span -> text.append(span.getSeconds()).append('s');
      case Message nested -> {
        fields(nested, text.append('{'));
        text.append('}');
      }
      case String words ->
          text.append(
              KEYS.contains(field.getName()) || HARMLESS.contains(field.getName())
                  ? clean(words)
                  : LEFT_OUT);
      case ByteString _ -> text.append(LEFT_OUT);
      default -> text.append(value);
    }
  }

  private static String cut(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + LEFT_OUT;
  }
}
