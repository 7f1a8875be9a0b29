package dev.allot.cli.allot.parsing;

import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.Limits;
import dev.allot.api.v1.StorageQuota;
import dev.allot.client.apply.ByteSizes;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.LimitAmounts;
import dev.allot.slurm.values.Memory;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Parses the values of options that take a list such as "cpus=64,memory=256G". */
public final class KeyValueList {
  private KeyValueList() {}

  /** Returns the values by their names in lower case. The empty text gives an empty map. */
  public static Map<String, String> parse(String text) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String item : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] parts = item.split("=", -1);
      if (parts.length != 2 || parts[0].isBlank()) {
        throw new SyntaxException(
            SyntaxException.quote(item) + " is not NAME=VALUE; --help has examples");
      }
      if (pairs.put(parts[0].strip().toLowerCase(Locale.ROOT), parts[1].strip()) != null) {
        throw new SyntaxException(SyntaxException.quote(parts[0]) + " is given twice; keep one");
      }
    }
    return pairs;
  }

  public static double number(String text) {
    if (!text.matches("\\d{1,15}(\\.\\d{1,15})?|\\.\\d{1,15}")) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is not a number of 0 or more; write it like 1200 or 0.5");
    }
    return Double.parseDouble(text);
  }

  public static long whole(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is not a whole number of 0 or more");
    }
    return Long.parseLong(text);
  }

  public static SyntaxException unknown(String name, String known) {
    return new SyntaxException(SyntaxException.quote(name) + " is not known; use " + known);
  }

  /** Changes the limits that the text names. A name with no value removes that limit. */
  public static Limits limits(String text, Limits present) {
    Map<String, Long> amounts = LimitAmounts.of(present);
    parse(text)
        .forEach(
            (given, value) -> {
              String name =
                  switch (given) {
                    case "memory", "memorymib" -> LimitAmounts.MEMORY;
                    case "runningjobs" -> LimitAmounts.RUNNING;
                    case "submittedjobs" -> LimitAmounts.SUBMITTED;
                    default -> given;
                  };
              if (!LimitAmounts.isName(name)) {
                throw unknown(given, LimitAmounts.NAMES.replace(LimitAmounts.MEMORY, "memory"));
              } else if (value.isEmpty()) {
                amounts.remove(name);
              } else {
                amounts.put(
                    name, name.equals(LimitAmounts.MEMORY) ? Memory.parseMib(value) : whole(value));
              }
            });
    return LimitAmounts.message(amounts);
  }

  public static CloudQuota cloud(String text, CloudQuota present) {
    CloudQuota.Builder cloud = present.toBuilder();
    parse(text)
        .forEach(
            (name, value) -> {
              switch (name) {
                case "vcpus" -> cloud.setVcpus(whole(value));
                case "memory" -> cloud.setMemoryMib(Memory.parseMib(value));
                case "gpus" -> cloud.setGpus(whole(value));
                case "volumes" -> cloud.setVolumeBytes(ByteSizes.parse(value));
                case "instances" -> cloud.setInstances(whole(value));
                default -> throw unknown(name, "vcpus, memory, gpus, volumes or instances");
              }
            });
    return cloud.build();
  }

  /**
   * Each value is a size, or a size and a number of files such as "10TB:500000". None removes the
   * quota.
   */
  public static Map<String, StorageQuota> storage(String text, Map<String, StorageQuota> present) {
    Map<String, StorageQuota> quotas = new LinkedHashMap<>(present);
    parse(text)
        .forEach(
            (name, value) -> {
              if (value.isEmpty()) {
                quotas.remove(name);
                return;
              }
              String[] parts = value.split(":", 2);
              quotas.put(
                  name,
                  StorageQuota.newBuilder()
                      .setBytes(ByteSizes.parse(parts[0]))
                      .setFiles(
                          parts.length > 1
                              ? whole(parts[1])
                              : present
                                  .getOrDefault(name, StorageQuota.getDefaultInstance())
                                  .getFiles())
                      .build());
            });
    return quotas;
  }
}
