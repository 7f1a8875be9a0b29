package dev.allot.client.apply;

import static dev.allot.slurm.SyntaxException.quote;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.Limits;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a YAML value by its field's type, so that a name such as "no" or "010" stays text. */
final class ScalarParser {
  private static final Pattern WITH_OFFSET =
      Pattern.compile("(?i)(\\d{4}-\\d\\d-\\d\\d)[T ]([\\d:.]++) ?(Z|[+-][\\d:]++)");

  private ScalarParser() {}

  static boolean takesText(FieldDescriptor field) {
    return field.getJavaType() != FieldDescriptor.JavaType.MESSAGE
        || field.getMessageType().getFullName().startsWith("google.protobuf.");
  }

  /** Empty if the text says that the field is absent. */
  static Optional<Object> read(FieldDescriptor field, String text, ZonedDateTime now) {
    try {
      return switch (field.getJavaType()) {
        case INT -> Optional.of(Integer.parseInt(text));
        case LONG -> Optional.of(unlessNoLimit(field, amount(field.getName(), text)));
        case DOUBLE -> Optional.of(new BigDecimal(text).doubleValue());
        case BOOLEAN -> Optional.of(truth(text));
        case ENUM -> Optional.of(choice(field, text));
        case MESSAGE ->
            field.getMessageType().getName().equals("Timestamp")
                ? Optional.of(moment(text, now))
                : length(field, text);
        default -> Optional.of(text);
      };
    } catch (NumberFormatException e) {
      boolean whole = field.getJavaType() != FieldDescriptor.JavaType.DOUBLE;
      throw new SyntaxException(
          quote(text)
              + " is not "
              + (whole ? "a whole number within range, such as 10" : "a number, such as 0.5"));
    }
  }

  /** The API takes a limit of 0 for none, which is the opposite of what its writer would mean. */
  private static long unlessNoLimit(FieldDescriptor field, long amount) {
    if (amount == 0 && field.getFullName().startsWith(Limits.getDescriptor().getFullName() + ".")) {
      throw new SyntaxException(
          "0 would set no limit; write null to lift it, or name it in 'zero', as in 'zero: [gpus]'");
    }
    return amount;
  }

  private static long amount(String field, String text) {
    if (field.contains("_mib")) {
      return Memory.parseMib(text);
    }
    return field.endsWith("bytes") ? ByteSizes.parse(text) : Long.parseLong(text);
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw new SyntaxException(quote(text) + " is neither true nor false");
    };
  }

  private static EnumValueDescriptor choice(FieldDescriptor field, String text) {
    List<String> words = new ArrayList<>();
    for (EnumValueDescriptor value : field.getEnumType().getValues()) {
      String word = value.getName().substring(value.getName().indexOf('_') + 1);
      if (text.replace('-', '_').equalsIgnoreCase(word) || text.equalsIgnoreCase(value.getName())) {
        return value;
      }
      if (value.getNumber() > 0) {
        words.add(word.toLowerCase(Locale.ROOT));
      }
    }
    throw new SyntaxException(
        quote(text)
            + " is not known; use "
            + String.join(", ", words)
            + ", or leave the field out");
  }

  private static com.google.protobuf.Timestamp moment(String text, ZonedDateTime now) {
    Matcher match = WITH_OFFSET.matcher(text);
    try {
      return DateTimes.timestamp(
          match.matches()
              ? LocalDateTime.parse(match.group(1) + "T" + match.group(2))
                  .atZone(ZoneOffset.of(match.group(3).toUpperCase(Locale.ROOT)))
              : DateTimes.parseAhead(text, now));
    } catch (DateTimeException e) {
      throw new SyntaxException(quote(text) + " is not a time; write it like 2030-01-20T14:30:00Z");
    }
  }

  private static Optional<Object> length(FieldDescriptor field, String text) {
    boolean isLimit = Set.of("max_time", "default_time").contains(field.getName());
    if (text.equalsIgnoreCase("unlimited") || text.equalsIgnoreCase("infinite")) {
      if (field.getName().equals("max_time")) {
        return Optional.empty();
      }
      throw new SyntaxException(
          "only maxTime can be unlimited; give a time, or leave the field out");
    }
    // Slurm's own grace times are in seconds, unlike its limits.
    if (field.getName().equals("grace_time") && text.matches("0*[1-9]\\d*")) {
      throw new SyntaxException(quote(text) + " could be seconds or minutes; add s or m");
    }
    long seconds = TimeSpans.parseWithUnits(text).toSeconds();
    return isLimit && seconds == 0 ? Optional.empty() : Optional.of(Durations.fromSeconds(seconds));
  }
}
