package dev.allot.slurm.commands.sacctmgr;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Limits;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Converts between Slurm's Grp and Max limits and the limits of an account or a QOS. */
final class LimitValues {
  private static final String TYPED_GPU = "gres/gpu:";

  private LimitValues() {}

  /** Applies MaxWall or a limit, and refuses any other setting. */
  static void apply(Message.Builder holder, KeyValue setting) {
    Keyword key = setting.key();
    FieldDescriptor field =
        key == null
            ? null
            : holder
                .getDescriptorForType()
                .findFieldByName(key == Keyword.MAX_WALL ? "max_time" : key.scope);
    if (key == null || field == null) {
      throw setting.meaningless();
    }
    Message value;
    if (key == Keyword.MAX_WALL) {
      if (setting.value().matches("[0:-]+")) {
        throw zero(setting);
      }
      value = TimeSpans.message(TimeSpans.parseLimit(setting.value()));
    } else {
      Limits.Builder limits = ((Limits) holder.getField(field)).toBuilder();
      switch (key.part) {
        case CPUS -> limits.setCpus(count(setting));
        case NODES -> limits.setNodes(count(setting));
        case MEMORY -> limits.setMemoryMib(memory(setting));
        case RUNNING -> limits.setRunningJobs(count(setting));
        case SUBMITTED -> limits.setSubmittedJobs(count(setting));
        default -> resources(limits, setting);
      }
      value = limits.build();
    }
    if (value.equals(value.getDefaultInstanceForType())) {
      holder.clearField(field);
    } else {
      holder.setField(field, value);
    }
  }

  /** The value of MaxWall or of a limit; empty if it is not set, or the key is neither. */
  static String text(Message holder, Keyword key) {
    FieldDescriptor field =
        holder
            .getDescriptorForType()
            .findFieldByName(key == Keyword.MAX_WALL ? "max_time" : key.scope);
    if (field == null || !holder.hasField(field)) {
      return "";
    }
    if (!(holder.getField(field) instanceof Limits limits)) {
      return TimeSpans.full(((com.google.protobuf.Duration) holder.getField(field)).getSeconds());
    }
    return switch (key.part) {
      case CPUS -> number(limits.getCpus());
      case NODES -> number(limits.getNodes());
      case MEMORY -> mebibytes(limits.getMemoryMib());
      case RUNNING -> number(limits.getRunningJobs());
      case SUBMITTED -> number(limits.getSubmittedJobs());
      default -> {
        Map<String, String> parts =
            new TreeMap<>(
                Map.of(
                    "cpu",
                    number(limits.getCpus()),
                    "mem",
                    mebibytes(limits.getMemoryMib()),
                    "node",
                    number(limits.getNodes()),
                    "gres/gpu",
                    number(limits.getGpus())));
        limits.getGpuTypesMap().forEach((type, most) -> parts.put(TYPED_GPU + type, number(most)));
        yield parts.entrySet().stream()
            .filter(part -> !part.getValue().isEmpty())
            .map(part -> part.getKey() + "=" + part.getValue())
            .collect(Collectors.joining(","));
      }
    };
  }

  /** Resources that the list does not name keep their limits. */
  private static void resources(Limits.Builder limits, KeyValue setting) {
    if (setting.clears()) {
      limits.clearCpus().clearMemoryMib().clearNodes().clearGpus().clearGpuTypes();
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
      switch (name) {
        case "cpu" -> limits.setCpus(count(part));
        case "node" -> limits.setNodes(count(part));
        case "mem" -> limits.setMemoryMib(memory(part));
        case "gres/gpu" -> limits.setGpus(count(part));
        default -> {
          if (!name.startsWith(TYPED_GPU)) {
            throw part.meaningless();
          } else if (part.clears()) {
            limits.removeGpuTypes(name.substring(TYPED_GPU.length()));
          } else {
            limits.putGpuTypes(name.substring(TYPED_GPU.length()), count(part));
          }
        }
      }
    }
  }

  private static long count(KeyValue setting) {
    return setting.clears() ? 0 : positive(setting.whole(), setting);
  }

  private static long memory(KeyValue setting) {
    return setting.clears() ? 0 : positive(Memory.parseMib(setting.value()), setting);
  }

  private static long positive(long limit, KeyValue setting) {
    if (limit == 0) {
      throw zero(setting);
    }
    return limit;
  }

  /** In Slurm, 0 bars every job. Here it would lift the limit. */
  private static RefusalException zero(KeyValue setting) {
    return new RefusalException(
        setting.name()
            + "=0 cannot bar jobs in Allot (remove the users from the account instead; -1 clears a limit)");
  }

  private static String number(long limit) {
    return limit == 0 ? "" : Long.toString(limit);
  }

  private static String mebibytes(long mib) {
    return mib == 0 ? "" : mib % 1024 == 0 ? mib / 1024 + "G" : mib + "M";
  }

  /** Splits lists of resources, so that one that Allot lacks does not take the others with it. */
  static List<KeyValue> oneByOne(List<KeyValue> settings) {
    return settings.stream()
        .flatMap(
            setting -> {
              Keyword key = setting.key();
              return key != null && key.part == Keyword.Part.TRES && setting.value().contains(",")
                  ? setting.items().stream()
                      .map(item -> new KeyValue(setting.name(), key, setting.sign(), item))
                  : Stream.of(setting);
            })
        .toList();
  }
}
