package dev.allot.e2e.slurm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of shell on which Allot and Slurm are compared, and those on which they may differ. */
final class Cases {
  private Cases() {}

  static List<String> written(String name) {
    return lines("cases/" + name + ".txt");
  }

  /** A line for each field that the command's manual lists. */
  static List<String> fields(String command) {
    Manual manual = new Manual(command);
    Stream<String> lines =
        switch (command) {
          case "squeue" ->
              Stream.concat(
                  manual.letters().stream().map(letter -> "squeue -t all -S i -o %" + letter),
                  manual.fields("Account", "WorkDir").stream()
                      .map(name -> "squeue -t all -S i -O " + name + ":"));
          case "sinfo" ->
              Stream.concat(
                  manual.letters().stream().map(letter -> "sinfo -o %" + letter + " | sort"),
                  manual.fields("AllocMem", "Weight").stream()
                      .map(name -> "sinfo -O " + name + ":70 | sort"));
          case "sacct" ->
              manual.fields("Account", "WorkDir").stream()
                  .map(name -> "sacct -j 1,2,3,4,6 -o " + name);
          case "sprio" -> manual.letters().stream().map(letter -> "sprio -j 6 -o %" + letter);
          default -> Stream.empty();
        };
    List<String> measured = lines("measured.txt");
    return lines.map(line -> measured.contains(line) ? line + " | form" : line).toList();
  }

  /** Jobs that are sized by a few options each. */
  static List<String> sizes(long seed, int count) {
    List<List<String>> choices =
        Stream.of(
                "-N1 -N2 -N3 -N4",
                "-n1 -n2 -n4 -n6 -n8",
                "-c1 -c2 -c3 -c4",
                "--ntasks-per-node=1 --ntasks-per-node=2 --ntasks-per-node=4",
                "--mem=500 --mem=3G --mem=0 --mem-per-cpu=250 --mem-per-cpu=1G",
                "--gres=gpu:1 --gres=gpu:v100:2 --gpus-per-node=3 --gpus=2 --gpus-per-task=1 --gres=fpga:1",
                "--exclusive --mincpus=2 -Cintel -Camd -pshort")
            .map(options -> List.of(options.split(" ")))
            .toList();
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                choices.stream()
                    .filter(_ -> random.nextInt(5) < 2)
                    .map(options -> options.get(random.nextInt(options.size())))
                    .collect(Collectors.joining(" ")))
        .distinct()
        .limit(count)
        .map(options -> ("sized " + options).strip())
        .toList();
  }

  /** Each line that may differ, with the words by which the compatibility page explains it. */
  static Map<String, String> differences() {
    Map<String, String> reasons = new LinkedHashMap<>();
    String reason = "";
    for (String line : lines("differences.txt")) {
      if (line.startsWith(" ")) {
        reasons.put(line.strip(), reason);
      } else {
        reason = line;
      }
    }
    return reasons;
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(TwoClusters.FILES.resolve(file)).stream()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
