package dev.allot.slurm.submit.sbatch;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.PbsEnvironment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parsed value of --export, which chooses the variables that a job inherits.
 *
 * @param all whether the caller's whole environment goes along
 * @param names the caller's variables that go along otherwise
 */
public record ExportOption(boolean all, List<String> names, Map<String, String> assignments) {
  /**
   * Holds the list in the job's environment, as in Slurm. Its presence shows that the list is
   * applied.
   */
  static final String VARIABLE = "SLURM_EXPORT_ENV";

  public static ExportOption parse(String list) {
    boolean all = false;
    List<String> names = new ArrayList<>();
    Map<String, String> assignments = new LinkedHashMap<>();
    for (String item : split(list)) {
      int equals = item.indexOf('=');
      if (equals == 0) {
        throw new SyntaxException(SyntaxException.quote(item) + " has no name; write NAME=VALUE");
      } else if (equals > 0) {
        assignments.put(item.substring(0, equals), item.substring(equals + 1));
      } else if (item.equalsIgnoreCase("ALL")) {
        all = true;
      } else if (!item.isEmpty()
          && !item.equalsIgnoreCase("NONE")
          && !item.equalsIgnoreCase("NIL")) {
        names.add(item);
      }
    }
    return new ExportOption(all, names, assignments);
  }

  /** The variables in the text of --export-file. */
  static Map<String, String> ofFile(String text) {
    Map<String, String> variables = new TreeMap<>();
    for (String entry : text.split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.put(entry.substring(0, equals), entry.substring(equals + 1));
      } else if (!entry.isBlank()) {
        throw new RefusalException(
            "--export-file holds "
                + SyntaxException.quote(entry)
                + "; write NAME=VALUE, and a zero byte after each");
      }
    }
    return new ExportOption(true, List.of(), Map.of()).select(variables);
  }

  /** Splits at commas, but for those in a value that is wholly in quotes. */
  private static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    Matcher item =
        Pattern.compile("([^,=]*+=)(?:'([^']*+)'|\"([^\"]*+)\")(?=,|$)|[^,]++").matcher(list);
    while (item.find()) {
      items.add(
          item.group(1) == null
              ? item.group()
              : item.group(1) + Objects.requireNonNullElse(item.group(2), item.group(3)));
    }
    return items;
  }

  /** The job's variables. The caller's token never goes along, nor does the job that it runs in. */
  public Map<String, String> select(Map<String, String> caller) {
    Map<String, String> selected = new TreeMap<>(caller);
    if (!all) {
      selected.keySet().retainAll(new HashSet<>(names));
    }
    JobEnvironment.removeJobVariables(selected, !caller.containsKey("SLURM_JOB_ID"));
    if (caller.containsKey(PbsEnvironment.MARK)) {
      selected.keySet().removeIf(PbsEnvironment::describesJob);
    }
    selected.remove("ALLOT_TOKEN");
    selected.putAll(assignments);
    return selected;
  }
}
