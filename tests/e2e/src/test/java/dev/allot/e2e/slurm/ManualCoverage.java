package dev.allot.e2e.slurm;

import dev.allot.e2e.slurm.TwoClusters.Result;
import dev.allot.slurm.commands.sacct.Sacct;
import dev.allot.slurm.commands.scancel.Scancel;
import dev.allot.slurm.commands.scontrol.Scontrol;
import dev.allot.slurm.commands.sdiag.Sdiag;
import dev.allot.slurm.commands.sinfo.Sinfo;
import dev.allot.slurm.commands.sprio.Sprio;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.commands.sshare.Sshare;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.Option.Support;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what becomes of each option, variable, field and key in Slurm's manuals. One that is said
 * to work must be in a case. Any other is tried, and must draw a warning or an error.
 */
final class ManualCoverage {
  private static final Map<String, String> UPDATED =
      Map.of(
          "JOBS",
          "JobId=5",
          "NODES",
          "NodeName=n4",
          "PARTITIONS",
          "PartitionName=short",
          "RESERVATIONS",
          "Reservation=any");

  private final TwoClusters allot;
  private final List<String> cases =
      Stream.of("listing", "sbatch", "changing", "limits")
          .flatMap(name -> Cases.written(name).stream())
          .toList();
  private final List<String> faults = new ArrayList<>();

  ManualCoverage(TwoClusters allot) {
    this.allot = allot;
  }

  /** The rows of the compatibility page's table. */
  String table() throws IOException {
    return row("sbatch", SbatchOptions.TABLE)
        + row("squeue", Squeue.TABLE)
        + row("sinfo", Sinfo.TABLE)
        + row("sacct", Sacct.TABLE)
        + row("scancel", Scancel.TABLE)
        + row("scontrol", Scontrol.TABLE)
        + row("sprio", Sprio.TABLE)
        + row("sshare", Sshare.TABLE)
        + row("sdiag", Sdiag.TABLE);
  }

  List<String> faults() {
    return faults;
  }

  private String row(String command, OptionTable table) throws IOException {
    Manual manual = new Manual(command);
    String call =
        command
            + Map.of("sbatch", " -H --wrap true", "scancel", " -n nosuch", "scontrol", " ping")
                .getOrDefault(command, "");
    List<Support> options = new ArrayList<>();
    for (String name : manual.options()) {
      Optional<Option> known =
          table.options().stream().filter(option -> option.name().equals(name)).findFirst();
      String value =
          known.filter(option -> option.value() == Option.Value.REQUIRED).isPresent() ? "=1" : "";
      boolean works = known.filter(option -> option.support() == Support.WORKS).isPresent();
      options.add(works ? inCase(command, "--" + name) : tried(call + " --" + name + value, name));
    }
    List<Support> variables = new ArrayList<>();
    for (String name : manual.variables()) {
      boolean works =
          table.options(Support.WORKS).stream()
                  .anyMatch(option -> option.variables().contains(name))
              || table.variables().stream()
                  .anyMatch(
                      variable ->
                          variable.name().equals(name) && variable.support() == Support.WORKS);
      // The page says why this one is passed over.
      if (!name.equals("SLURM_CONF")) {
        variables.add(works ? inCase(command, name) : tried(name + "=1 " + call, name));
      }
    }
    List<Support> fields =
        command.equals("scontrol")
            ? keys(manual)
            : allot.onAllot(Cases.fields(command)).stream().map(ManualCoverage::support).toList();
    return "| `%s` | %s | %s | %s |\n"
        .formatted(command, counts(options), counts(variables), counts(fields));
  }

  private List<Support> keys(Manual manual) throws IOException {
    List<Support> keys = new ArrayList<>();
    for (Map.Entry<String, String> kind : UPDATED.entrySet()) {
      String word = kind.getValue().substring(0, kind.getValue().indexOf('='));
      for (String key : manual.keys(kind.getKey())) {
        String line =
            switch (word) {
              case "JobId" -> "set_job|update Job";
              case "PartitionName" -> "PartitionName=|\\bpart ";
              default -> word + "=";
            };
        keys.add(
            isInCase(line, key + "=")
                ? Support.WORKS
                : tried("scontrol update " + kind.getValue() + " " + key + "=1", key));
      }
    }
    return keys;
  }

  private Support inCase(String command, String name) {
    if (!isInCase(command.equals("sbatch") ? "sbatch|held|submit|ran|env_of" : command, name)) {
      faults.add("No case has " + command + " " + name);
    }
    return Support.WORKS;
  }

  private boolean isInCase(String context, String name) {
    Pattern where = Pattern.compile(context);
    Pattern word =
        Pattern.compile(
            "(?<![\\w-])" + Pattern.quote(name) + (name.endsWith("=") ? "" : "(?![\\w-])"));
    return cases.stream().anyMatch(line -> where.matcher(line).find() && word.matcher(line).find());
  }

  private Support tried(String line, String name) throws IOException {
    Result result = allot.onAllot(List.of(line)).getFirst();
    if (support(result) == Support.WORKS) {
      faults.add("Neither in a case, nor refused or warned of: " + name + " in " + line);
    }
    return support(result);
  }

  private static Support support(Result result) {
    if (result.failed()) {
      return Support.UNSUPPORTED;
    }
    return result.errors().contains("warning") ? Support.IGNORED : Support.WORKS;
  }

  private static String counts(List<Support> all) {
    return all.isEmpty()
        ? "none"
        : Stream.of(Support.values())
            .map(support -> Integer.toString(Collections.frequency(all, support)))
            .collect(Collectors.joining(" / "));
  }
}
