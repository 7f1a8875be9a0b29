package dev.allot.agent.limits;

import dev.allot.api.v1.GpuSample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a node's GPUs, in the order of their PCI addresses. */
public final class NvidiaSmi {
  private static final String PROGRAM = "nvidia-smi";
  private static final Pattern BUS =
      Pattern.compile("(?m)^GPU (\\p{XDigit}+:\\S+)\\s[\\s\\S]*?GPU UUID\\s*: (\\S+)");
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(60);
  private static final Pattern WHOLE = Pattern.compile("GPU \\d+: (.+) \\(UUID: (GPU-[^)]+)\\)");
  private static final Pattern SLICE =
      Pattern.compile("\\s+MIG (\\S+)\\s+Device\\s+(\\d+): \\(UUID: (MIG-[^)]+)\\)");
  private static final Pattern MINOR =
      Pattern.compile("GPU UUID\\s*: (\\S+)(?:(?!GPU UUID)[\\s\\S])*?Minor Number\\s*: (\\d+)");
  private static final Pattern SECTION = Pattern.compile("(?m)^GPU \\p{XDigit}+:");
  private static final Pattern INSTANCES =
      Pattern.compile(
          "MIG Device\\s+Index\\s*: (\\d+)\\s+GPU Instance ID\\s*: (\\d+)\\s+Compute Instance ID\\s*: (\\d+)");

  /** Lines such as "gpu0/gi1/ci0/access 13", where the GPU is named by its minor number. */
  private static final Path CAPABILITIES = Path.of("/proc/driver/nvidia-caps/mig-minors");

  private static final Pattern MODEL = Pattern.compile("(?:rtx ?)?[a-z]{0,2}\\d+[a-z]?");

  private NvidiaSmi() {}

  /** None if the program is not on the path. */
  public static List<Gpu> discover(String searchPath) {
    return SearchPath.find(searchPath, PROGRAM)
        .map(program -> parse(ask(program, "-L"), ask(program, "-q"), capabilityTable()))
        .orElse(List.of());
  }

  /** A GPU that is cut into slices is offered only as those. */
  static List<Gpu> parse(String list, String details, String capabilityTable) {
    Map<String, String> minors =
        MINOR
            .matcher(details)
            .results()
            .collect(
                Collectors.toMap(
                    found -> found.group(1), found -> found.group(2), (first, _) -> first));
    List<Gpu> gpus = new ArrayList<>();
    Gpu whole = null;
    String uuid = "";
    String minor = "";
    int index = 0;
    for (String line : list.lines().toList()) {
      Matcher card = WHOLE.matcher(line);
      Matcher slice = SLICE.matcher(line);
      if (card.matches()) {
        uuid = card.group(2);
        minor = minors.getOrDefault(uuid, Integer.toString(index));
        whole =
            new Gpu(
                type(card.group(1)),
                Path.of("/dev/nvidia" + minor),
                "",
                List.of(),
                true,
                Gpu.Vendor.NVIDIA,
                address(details, uuid));
        index++;
        gpus.add(whole);
      } else if (slice.matches() && whole != null) {
        gpus.remove(whole);
        gpus.add(
            new Gpu(
                whole.type() + "_" + slice.group(1).replace('+', '_'),
                whole.device(),
                slice.group(3),
                capabilities(capabilityTable, instances(details, uuid, minor, slice.group(2))),
                true,
                Gpu.Vendor.NVIDIA,
                whole.address()));
      }
    }
    return gpus;
  }

  /**
   * What each whole GPU is doing now, by its address. One that is cut into slices tells no load.
   */
  public static Map<String, GpuSample> measure(String searchPath) {
    return SearchPath.find(searchPath, PROGRAM)
        .map(
            program ->
                samples(
                    ask(
                        program,
                        "--query-gpu=pci.bus_id,utilization.gpu,memory.used,memory.total",
                        "--format=csv,noheader,nounits")))
        .orElse(Map.of());
  }

  static Map<String, GpuSample> samples(String table) {
    Map<String, GpuSample> samples = new HashMap<>();
    for (String line : table.lines().filter(one -> one.matches("\\S+(, \\d{1,9}){3}")).toList()) {
      String[] cells = line.split(", ", -1);
      samples.put(
          address(cells[0]),
          GpuSample.newBuilder()
              .setLoad(Integer.parseInt(cells[1]) / 100f)
              .setMemoryBytes(Long.parseLong(cells[2]) << 20)
              .setTotalMemoryBytes(Long.parseLong(cells[3]) << 20)
              .build());
    }
    return samples;
  }

  private static String address(String details, String uuid) {
    return BUS.matcher(details)
        .results()
        .filter(found -> found.group(2).equals(uuid))
        .map(found -> address(found.group(1)))
        .findFirst()
        .orElse("");
  }

  /** The kernel writes the domain with four digits, and the program with eight. */
  private static String address(String busId) {
    return busId.toLowerCase(Locale.ROOT).replaceFirst("^0+(?=\\p{XDigit}{4}:)", "");
  }

  /** The names in the driver's table of a slice's GPU instance and compute instance. */
  private static List<String> instances(String details, String uuid, String minor, String slice) {
    return SECTION
        .splitAsStream(details)
        .filter(section -> section.contains(": " + uuid))
        .flatMap(section -> INSTANCES.matcher(section).results())
        .filter(found -> found.group(1).equals(slice))
        .flatMap(
            found -> {
              String instance = "gpu" + minor + "/gi" + found.group(2);
              return Stream.of(instance + "/access", instance + "/ci" + found.group(3) + "/access");
            })
        .toList();
  }

  private static List<Path> capabilities(String table, List<String> names) {
    return table
        .lines()
        .map(line -> line.split(" ", 2))
        .filter(words -> words.length == 2 && names.contains(words[0]))
        .map(words -> Path.of("/dev/nvidia-caps/nvidia-cap" + words[1].strip()))
        .toList();
  }

  private static String capabilityTable() {
    try {
      return Files.exists(CAPABILITIES) ? Files.readString(CAPABILITIES) : "";
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + CAPABILITIES + " (" + e + ").", e);
    }
  }

  /** "NVIDIA A100-SXM4-80GB" is an a100. */
  private static String type(String product) {
    String name = product.toLowerCase(Locale.ROOT);
    Matcher model = Pattern.compile("\\b" + MODEL + "\\b").matcher(name);
    return model.find()
        ? model.group().replace(" ", "")
        : name.replace("nvidia ", "").replaceAll("[^a-z0-9]+", "_");
  }

  private static String ask(Path program, String... options) {
    try {
      Process process =
          new ProcessBuilder(
                  Stream.concat(Stream.of(program.toString()), Stream.of(options)).toList())
              .redirectErrorStream(true)
              .start();
      CompletableFuture.delayedExecutor(LONGEST_ANSWER.toSeconds(), TimeUnit.SECONDS)
          .execute(process::destroyForcibly);
      String answer = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalArgumentException(
            "nvidia-smi %s failed: %s Mend the driver, or offer no GPUs with --gpus 0."
                .formatted(
                    options[0], answer.lines().findFirst().orElse("no answer within a minute.")));
      }
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot run " + program + " (" + e + ").", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
