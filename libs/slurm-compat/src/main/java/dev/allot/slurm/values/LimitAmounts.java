package dev.allot.slurm.values;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import dev.allot.api.v1.Limits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A set of limits as amounts by name, in which 0 is a limit like any other. The names are those
 * that {@code Limits.zero} takes.
 */
public final class LimitAmounts {
  public static final String CPUS = "cpus";
  public static final String MEMORY = "memoryMib";
  public static final String GPUS = "gpus";
  public static final String NODES = "nodes";
  public static final String RUNNING = "runningJobs";
  public static final String SUBMITTED = "submittedJobs";
  public static final String BILLING = "billing";

  // These stand before a type of GPU, a generic resource and a licence.
  public static final String GPU_TYPE = "gpu:";
  public static final String GENERIC = "gres:";
  public static final String LICENCE = "licence:";

  public static final String NAMES =
      "cpus, memoryMib, gpus, gpu:TYPE, nodes, runningJobs, submittedJobs, billing, gres:NAME or licence:NAME";

  private static final List<String> PLAIN =
      List.of(CPUS, MEMORY, GPUS, NODES, RUNNING, SUBMITTED, BILLING);

  private LimitAmounts() {}

  public static boolean isName(String name) {
    return PLAIN.contains(name)
        || Stream.of(GPU_TYPE, GENERIC, LICENCE)
            .anyMatch(prefix -> name.startsWith(prefix) && !name.equals(prefix));
  }

  /** In the order of the fields. */
  public static Map<String, Long> of(Limits limits) {
    Map<String, Long> amounts = new LinkedHashMap<>();
    limits
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (value instanceof Long amount) {
                amounts.put(field.getJsonName(), amount);
              }
            });
    new TreeMap<>(limits.getGpuTypesMap())
        .forEach((name, amount) -> amounts.put(GPU_TYPE + name, amount));
    new TreeMap<>(limits.getGenericResourcesMap())
        .forEach((name, amount) -> amounts.put(GENERIC + name, amount));
    new TreeMap<>(limits.getLicencesMap())
        .forEach((name, amount) -> amounts.put(LICENCE + name, amount));
    amounts.values().removeIf(amount -> amount == 0);
    limits.getZeroList().forEach(name -> amounts.put(name, 0L));
    return amounts;
  }

  public static Limits message(Map<String, Long> amounts) {
    Limits.Builder limits = Limits.newBuilder();
    new TreeMap<>(amounts)
        .forEach(
            (name, amount) -> {
              String own = name.substring(name.indexOf(':') + 1);
              if (amount == 0) {
                limits.addZero(name);
              } else if (name.startsWith(GPU_TYPE)) {
                limits.putGpuTypes(own, amount);
              } else if (name.startsWith(GENERIC)) {
                limits.putGenericResources(own, amount);
              } else if (name.startsWith(LICENCE)) {
                limits.putLicences(own, amount);
              } else {
                limits.setField(
                    Limits.getDescriptor().getFields().stream()
                        .filter(field -> field.getJsonName().equals(name))
                        .findFirst()
                        .orElseThrow(),
                    amount);
              }
            });
    return limits.build();
  }

  /** The fields of a QOS or of terms that are sets of limits. */
  public static List<FieldDescriptor> fieldsOf(MessageOrBuilder holder) {
    return holder.getDescriptorForType().getFields().stream()
        .filter(
            field ->
                field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                    && field.getMessageType().equals(Limits.getDescriptor()))
        .toList();
  }

  public static Map<String, Long> of(MessageOrBuilder holder, FieldDescriptor field) {
    return of((Limits) holder.getField(field));
  }

  /** Replaces one of those fields, and leaves it out if it has no limits. */
  public static void put(Message.Builder holder, FieldDescriptor field, Map<String, Long> amounts) {
    if (amounts.isEmpty()) {
      holder.clearField(field);
    } else {
      holder.setField(field, message(amounts));
    }
  }

  /**
   * Whether one of those fields holds for an account and all below it together, and so is not
   * inherited.
   */
  public static boolean isOfGroup(FieldDescriptor field) {
    return Set.of("total", "running_minutes", "budget").contains(field.getName());
  }
}
