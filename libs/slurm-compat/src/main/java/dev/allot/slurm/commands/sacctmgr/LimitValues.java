package dev.allot.slurm.commands.sacctmgr;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import dev.allot.slurm.Printable;
import dev.allot.slurm.values.LimitAmounts;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between Slurm's Grp, Max and Min limits and the limits of an account or a QOS. */
final class LimitValues {
  /**
   * Slurm's names of resources, or their beginnings, with Allot's. The first that matches counts.
   */
  private static final List<Map.Entry<String, String>> TRES =
      List.of(
          Map.entry("cpu", LimitAmounts.CPUS),
          Map.entry("mem", LimitAmounts.MEMORY),
          Map.entry("node", LimitAmounts.NODES),
          Map.entry("billing", LimitAmounts.BILLING),
          Map.entry("gres/gpu", LimitAmounts.GPUS),
          Map.entry("gres/gpu:", LimitAmounts.GPU_TYPE),
          Map.entry("gres/", LimitAmounts.GENERIC),
          Map.entry("license/", LimitAmounts.LICENCE));

  private LimitValues() {}

  /**
   * Applies MaxWall or a limit, and refuses any other setting. As in Slurm, a new budget decays.
   */
  static void apply(Message.Builder holder, KeyValue setting) {
    Keyword key = setting.key();
    if (key == Keyword.MAX_WALL) {
      maxWall(holder, setting);
      return;
    }
    FieldDescriptor field = key == null ? null : field(holder, key.scope);
    if (key == null || field == null) {
      throw setting.meaningless();
    }
    Map<String, Long> amounts = LimitAmounts.of(holder, field);
    boolean wasEmpty = amounts.isEmpty();
    if (key.part == Keyword.Part.TRES) {
      resources(amounts, setting);
    } else if (key.part == Keyword.Part.WALL
        && !setting.value().matches("(?i)-1|unlimited|infinite")) {
      amounts.put(
          LimitAmounts.RUNNING, Math.ceilDiv(TimeSpans.parse(setting.value()).toSeconds(), 60));
    } else if (key.part == Keyword.Part.WALL) {
      amounts.remove(LimitAmounts.RUNNING);
    } else {
      put(amounts, nameOf(key.part), setting);
    }
    LimitAmounts.put(holder, field, amounts);
    FieldDescriptor decays = requireNonNull(field(holder, "budget_decays"));
    if (key.scope.equals("budget") && wasEmpty && !amounts.isEmpty() && !holder.hasField(decays)) {
      holder.setField(decays, true);
    }
  }

  /** A time of 0 is no limit in the API, so it stands among the limits on minutes. */
  private static void maxWall(Message.Builder holder, KeyValue setting) {
    FieldDescriptor minutes = requireNonNull(field(holder, Keyword.MAX_TRES_MINUTES.scope));
    Map<String, Long> amounts = LimitAmounts.of(holder, minutes);
    amounts.compute(
        LimitAmounts.RUNNING,
        (_, _) -> setting.value().matches("0[0:-]*") ? Long.valueOf(0) : null);
    LimitAmounts.put(holder, minutes, amounts);
    Duration limit = TimeSpans.parseLimit(setting.value());
    if (limit.isPositive()) {
      holder.setField(field(holder, "max_time"), TimeSpans.message(limit));
    } else {
      holder.clearField(field(holder, "max_time"));
    }
  }

  /** The value of MaxWall or of a limit; empty if it is not set, or the key is neither. */
  static String text(Message holder, Keyword key) {
    if (key == Keyword.MAX_WALL) {
      FieldDescriptor time = field(holder, "max_time");
      return holder.hasField(time)
          ? TimeSpans.full(((com.google.protobuf.Duration) holder.getField(time)).getSeconds())
          : wall(holder, Keyword.MAX_TRES_MINUTES);
    }
    FieldDescriptor field = field(holder, key.scope);
    if (field == null) {
      return "";
    }
    Map<String, Long> amounts = LimitAmounts.of(holder, field);
    return switch (key.part) {
      case WALL -> wall(holder, key);
      case TRES ->
          amounts.entrySet().stream()
              .flatMap(
                  limit ->
                      translated(limit.getKey(), Map.Entry::getValue, Map.Entry::getKey)
                          .map(name -> name + "=" + amount(limit.getKey(), limit.getValue()))
                          .stream())
              .sorted(Comparator.comparing(item -> item.substring(0, item.indexOf('='))))
              .collect(Collectors.joining(","));
      default ->
          Optional.ofNullable(amounts.get(nameOf(key.part)))
              .map(amount -> amount(nameOf(key.part), amount))
              .orElse("");
    };
  }

  private static String wall(Message holder, Keyword key) {
    Long minutes =
        LimitAmounts.of(holder, requireNonNull(field(holder, key.scope))).get(LimitAmounts.RUNNING);
    return minutes == null ? "" : TimeSpans.full(minutes * 60);
  }

  /** Resources that the list does not name keep their limits. */
  private static void resources(Map<String, Long> amounts, KeyValue setting) {
    if (setting.clears()) {
      amounts.keySet().retainAll(Set.of(LimitAmounts.RUNNING, LimitAmounts.SUBMITTED));
      return;
    }
    for (String item : setting.items()) {
      int equals = item.indexOf('=');
      if (equals < 0) {
        throw setting.wrong("a list such as cpu=64,mem=256G,gres/gpu=4");
      }
      String name = item.substring(0, equals).toLowerCase(Locale.ROOT);
      KeyValue part =
          new KeyValue(
              setting.name() + " " + Printable.line(name), null, "", item.substring(equals + 1));
      put(
          amounts,
          translated(name, Map.Entry::getKey, Map.Entry::getValue).orElseThrow(part::meaningless),
          part);
    }
  }

  private static Optional<String> translated(
      String name,
      Function<Map.Entry<String, String>, String> from,
      Function<Map.Entry<String, String>, String> to) {
    return TRES.stream()
        .filter(
            pair ->
                from.apply(pair).matches(".*[:/]")
                    ? name.startsWith(from.apply(pair)) && !name.equals(from.apply(pair))
                    : name.equals(from.apply(pair)))
        .findFirst()
        .map(pair -> to.apply(pair) + name.substring(from.apply(pair).length()));
  }

  private static void put(Map<String, Long> amounts, String name, KeyValue setting) {
    if (setting.clears()) {
      amounts.remove(name);
    } else {
      amounts.put(
          name,
          name.equals(LimitAmounts.MEMORY) ? Memory.parseMib(setting.value()) : setting.whole());
    }
  }

  private static String amount(String name, long amount) {
    if (amount == 0 || !name.equals(LimitAmounts.MEMORY)) {
      return Long.toString(amount);
    }
    return amount % 1024 == 0 ? amount / 1024 + "G" : amount + "M";
  }

  private static String nameOf(Keyword.Part part) {
    return switch (part) {
      case CPUS -> LimitAmounts.CPUS;
      case NODES -> LimitAmounts.NODES;
      case MEMORY -> LimitAmounts.MEMORY;
      case RUNNING, WALL -> LimitAmounts.RUNNING;
      case SUBMITTED -> LimitAmounts.SUBMITTED;
      case NONE, TRES -> throw new IllegalArgumentException(part + " is no single limit");
    };
  }

  private static @Nullable FieldDescriptor field(MessageOrBuilder holder, String name) {
    return holder.getDescriptorForType().findFieldByName(name);
  }

  /**
   * Splits lists of resources and flags, so that one that Allot lacks does not take the others with
   * it.
   */
  static List<KeyValue> oneByOne(List<KeyValue> settings) {
    return settings.stream()
        .flatMap(
            setting -> {
              Keyword key = setting.key();
              if (key == Keyword.FLAGS
                  && setting.sign().isEmpty()
                  && setting.value().contains(",")) {
                return Stream.concat(
                    Stream.of(new KeyValue(setting.name(), key, "", "-1")),
                    setting.items().stream()
                        .map(item -> new KeyValue(setting.name(), key, "+", item)));
              }
              return key != null && key.part == Keyword.Part.TRES && setting.value().contains(",")
                  ? setting.items().stream()
                      .map(item -> new KeyValue(setting.name(), key, setting.sign(), item))
                  : Stream.of(setting);
            })
        .toList();
  }
}
