package dev.allot.agent.limits;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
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
    return Arrays.stream(searchPath.split(":", -1))
        .map(folder -> Path.of(folder, "nvidia-smi"))
        .filter(program -> program.isAbsolute() && Files.isExecutable(program))
        .findFirst()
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
        whole = new Gpu(type(card.group(1)), Path.of("/dev/nvidia" + minor), "");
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
                true));
      }
    }
    return gpus;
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

  private static String ask(Path program, String option) {
    try {
      Process process =
          new ProcessBuilder(program.toString(), option).redirectErrorStream(true).start();
      CompletableFuture.delayedExecutor(LONGEST_ANSWER.toSeconds(), TimeUnit.SECONDS)
          .execute(process::destroyForcibly);
      String answer = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.waitFor() != 0) {
        throw new IllegalArgumentException(
            "nvidia-smi %s failed: %s Mend the driver, or offer no GPUs with --gpus 0."
                .formatted(
                    option, answer.lines().findFirst().orElse("no answer within a minute.")));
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
