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

/** Finds a node's GPUs, in the order of their PCI addresses. */
public final class NvidiaSmi {
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(60);
  private static final Pattern WHOLE = Pattern.compile("GPU \\d+: (.+) \\(UUID: (GPU-[^)]+)\\)");
  private static final Pattern SLICE =
      Pattern.compile("\\s+MIG (\\S+)\\s+Device\\s+\\d+: \\(UUID: (MIG-[^)]+)\\)");
  private static final Pattern MINOR =
      Pattern.compile("GPU UUID\\s*: (\\S+)(?:(?!GPU UUID)[\\s\\S])*?Minor Number\\s*: (\\d+)");
  private static final Pattern MODEL = Pattern.compile("(?:rtx ?)?[a-z]{0,2}\\d+[a-z]?");

  private NvidiaSmi() {}

  /** None if the program is not on the path. */
  public static List<Gpu> discover(String searchPath) {
    return Arrays.stream(searchPath.split(":", -1))
        .map(folder -> Path.of(folder, "nvidia-smi"))
        .filter(program -> program.isAbsolute() && Files.isExecutable(program))
        .findFirst()
        .map(program -> parse(ask(program, "-L"), ask(program, "-q")))
        .orElse(List.of());
  }

  /** A GPU that is cut into slices is offered only as those. */
  static List<Gpu> parse(String list, String details) {
    Map<String, String> minors =
        MINOR
            .matcher(details)
            .results()
            .collect(
                Collectors.toMap(
                    found -> found.group(1), found -> found.group(2), (first, _) -> first));
    List<Gpu> gpus = new ArrayList<>();
    Gpu whole = null;
    int index = 0;
    for (String line : list.lines().toList()) {
      Matcher card = WHOLE.matcher(line);
      Matcher slice = SLICE.matcher(line);
      if (card.matches()) {
        whole =
            new Gpu(
                type(card.group(1)),
                Path.of(
                    "/dev/nvidia" + minors.getOrDefault(card.group(2), Integer.toString(index))),
                "");
        index++;
        gpus.add(whole);
      } else if (slice.matches() && whole != null) {
        gpus.remove(whole);
        gpus.add(
            new Gpu(
                whole.type() + "_" + slice.group(1).replace('+', '_'),
                whole.device(),
                slice.group(2)));
      }
    }
    return gpus;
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
            "nvidia-smi %s failed: %s Mend the driver, or declare the GPUs with --gpus, which may be 0."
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
