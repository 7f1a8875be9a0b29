package dev.allot.slurm.submit.sbatch;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.GivenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Takes the CPUs and GPUs out of --tres-per-task, and puts them in the options that they have to
 * themselves.
 */
public final class TresPerTask {
  private static final String NAME = "tres-per-task";

  private TresPerTask() {}

  public static List<GivenOption> expand(List<GivenOption> options) {
    return options.stream()
        .flatMap(given -> given.name().equals(NAME) ? parts(given, options) : Stream.of(given))
        .toList();
  }

  private static Stream<GivenOption> parts(GivenOption given, List<GivenOption> all) {
    Map<String, List<String>> values = new TreeMap<>();
    for (String item : given.items()) {
      String plain = item.replace('=', ':').replaceFirst("^gres[:/]", "");
      String name = plain.split("[:/]", 2)[0];
      switch (name) {
        case "cpu" -> values.put("cpus-per-task", List.of(plain.replaceFirst("^cpu:?", "")));
        case "gpu" ->
            values
                .computeIfAbsent("gpus-per-task", _ -> new ArrayList<>())
                .add(plain.equals("gpu") ? "1" : plain.substring("gpu:".length()));
        case "license", "mem", "node" ->
            throw given.explain(
                new RefusalException(
                    SyntaxException.quote(item)
                        + " cannot be counted for each task; use --licenses or --mem-per-cpu"));
        default -> values.computeIfAbsent(NAME, _ -> new ArrayList<>()).add(plain);
      }
    }
    return values.entrySet().stream()
        .map(
            part -> {
              String value = String.join(",", part.getValue());
              if (!part.getKey().equals(NAME)
                  && all.stream()
                      .anyMatch(
                          other ->
                              other.name().equals(part.getKey()) && !other.value().equals(value))) {
                throw given.explain(
                    new RefusalException("it disagrees with --" + part.getKey() + "; keep one"));
              }
              return SbatchOptions.TABLE
                  .parse(
                      List.of(
                          new Argument("--" + part.getKey() + "=" + value, given.word().origin())))
                  .options()
                  .getFirst();
            });
  }
}
