package dev.allot.slurm.submit.sbatch;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns #PBS, #MSUB and #BSUB lines into sbatch's options, and warns of what it cannot. */
final class ForeignDirectives {
  private static final Set<String> PBS_FLAGS = Set.of("h", "V", "z", "I", "X", "f", "n", "E");
  private static final Set<String> LSF_FLAGS = Set.of("x", "B", "N", "H", "r", "rn", "K", "I");

  /** An option of one letter with its value attached, unless it is one of LSF's longer options. */
  private static final Pattern LSF_WITH_VALUE =
      Pattern.compile(
          "-(?!(oo|eo|ext|env|eptl|outdir|nnodes|network|notify|mig|Jd|We)$)([JqPoem].+|[nWM]\\d.*)");

  private final Map<String, GivenOption> options = new LinkedHashMap<>();
  private final Consumer<String> warn;
  private String origin = "";
  private String variables = "";
  private String join = "n";
  private final PbsResources resources = new PbsResources(this);

  private ForeignDirectives(Consumer<String> warn) {
    this.warn = warn;
  }

  static List<GivenOption> translate(List<BatchScript.Foreign> lines, Consumer<String> warn) {
    ForeignDirectives reader = new ForeignDirectives(warn);
    lines.forEach(reader::read);
    reader.resources.finish();
    reader.joinStreams();
    if (reader.options.containsKey("mem") && reader.options.remove("mem-per-cpu") != null) {
      reader.warn("pmem has no effect beside mem");
    }
    return List.copyOf(reader.options.values());
  }

  private void read(BatchScript.Foreign line) {
    origin = line.origin();
    List<Argument> words = new ArrayList<>();
    BatchScript.split(line.text(), origin, words, this::warn);
    for (Iterator<Argument> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next().text();
      if (!word.startsWith("-") || word.length() < 2) {
        throw new SyntaxException(
            origin
                + ": "
                + SyntaxException.quote(word)
                + " is no option; an option starts with '-', and a value with blanks needs quotes");
      }
      String name =
          line.isPbs() || LSF_WITH_VALUE.matcher(word).matches()
              ? word.substring(1, 2)
              : word.substring(1);
      String value = word.substring(1 + name.length());
      if ((line.isPbs() ? PBS_FLAGS : LSF_FLAGS).contains(name)) {
        value = "";
      } else if (value.isEmpty() && rest.hasNext()) {
        value = rest.next().text();
      } else if (value.isEmpty()) {
        warn(SyntaxException.quote(word) + " has no value and is ignored");
        continue;
      }
      if (line.isPbs()) {
        pbs(name, value);
      } else {
        lsf(name, value);
      }
    }
  }

  private void pbs(String letter, String value) {
    switch (letter) {
      case "N" -> set("job-name", value);
      case "A" -> set("account", value);
      case "q" -> queue(value);
      case "o" -> set("output", file(value, "o"));
      case "e" -> set("error", file(value, "e"));
      case "j" -> join = value;
      case "d", "w" -> set("chdir", value);
      case "J", "t" -> set("array", value);
      case "M" -> set("mail-user", value);
      case "m" -> set("mail-type", mail(value));
      case "h" -> set("hold", "");
      case "n" -> set("exclusive", "");
      case "z" -> set("quiet", "");
      case "r" -> set(value.startsWith("y") ? "requeue" : "no-requeue", "");
      case "a" -> set("begin", begin(value));
      case "p" -> priority(value);
      case "l" -> resources.read(value);
      case "W" -> attribute(value);
      case "v" -> {
        variables += "," + value;
        set("export", "ALL" + variables);
      }
      // The whole environment goes along anyway.
      case "V" -> {}
      case "S" -> warn("-S has no effect: the #! line names the interpreter");
      default -> ignore("-" + letter);
    }
  }

  private void lsf(String name, String value) {
    switch (name) {
      case "J" -> {
        int bracket = value.indexOf('[');
        set("job-name", bracket < 0 ? value : value.substring(0, bracket));
        if (bracket >= 0) {
          set("array", value.substring(bracket + 1).replace("]", ""));
        }
      }
      case "n" -> set("ntasks", value.substring(value.indexOf(',') + 1));
      case "q" -> set("partition", value);
      case "P" -> set("account", value);
      case "o", "oo" -> set("output", value.replace("%I", "%a"));
      case "e", "eo" -> set("error", value.replace("%I", "%a"));
      case "cwd" -> set("chdir", value);
      case "W" -> set("time", value.contains(":") ? value + ":00" : value);
      case "M" -> set("mem-per-cpu", value);
      case "m" -> set("nodelist", value);
      case "x" -> set("exclusive", "");
      case "H" -> set("hold", "");
      default -> ignore("-" + name);
    }
  }

  /** As in "name@server". A server alone stands for its default queue. */
  private void queue(String value) {
    if (!value.startsWith("@")) {
      set("partition", value.replaceFirst("@.*", ""));
    }
  }

  /** With "oe" both streams go to the file of -o, and with "eo" to that of -e. */
  private void joinStreams() {
    GivenOption error = join.equals("n") ? null : options.remove("error");
    if (error != null && join.equals("eo")) {
      set("output", error.value());
    }
  }

  private void attribute(String text) {
    if (text.startsWith("depend=")) {
      set(
          "dependency",
          text.substring("depend=".length())
              .replaceAll("(?<=\\d|])\\.[\\w.-]+", "")
              .replaceAll("\\[(\\d+)]", "_$1")
              .replace("[]", "")
              .replace("array:", ":"));
    } else {
      ignore("-W " + text);
    }
  }

  /** PBS counts upward from 0, and nice downward. */
  private void priority(String value) {
    if (value.matches("-\\d{1,4}")) {
      set("nice", value.substring(1));
    } else if (!value.equals("0")) {
      warn("-p has no effect unless it is negative: the site's policy sets priority");
    }
  }

  private static String mail(String letters) {
    if (!letters.matches("[abefnp]+")) {
      return letters;
    }
    String events =
        (letters.contains("b") ? ",BEGIN" : "")
            + (letters.contains("e") ? ",END" : "")
            + (letters.contains("a") || letters.contains("f") ? ",FAIL" : "");
    return events.isEmpty() ? "NONE" : events.substring(1);
  }

  /** From [[YYYY]MMDD]HHMM[.SS]. Any other form is left for --begin to read or refuse. */
  private static String begin(String value) {
    return value
        .replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(?=\\.|$)", "$1-$2-$3T$4:$5")
        .replaceFirst("^(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(?=\\.|$)", "$1/$2-$3:$4")
        .replaceFirst("^(\\d\\d)(\\d\\d)(?=\\.|$)", "$1:$2")
        .replaceFirst("(?<=:\\d\\d)\\.", ":");
  }

  private static String file(String value, String stream) {
    String path =
        value
            .replaceFirst("^[\\w.-]+:(?=/)", "")
            .replaceAll("\\$\\{?PBS_JOBID}?", "%j")
            .replaceAll("\\$\\{?PBS_JOBNAME}?", "%x")
            .replaceAll("\\$\\{?PBS_ARRAYID}?|\\^array_index\\^", "%a");
    return path.endsWith("/") ? path + "%x." + stream + "%j" : path;
  }

  void set(String name, String value) {
    for (Option option : SbatchOptions.TABLE.options()) {
      if (option.name().equals(name)) {
        options.remove(name);
        options.put(name, new GivenOption(option, new Argument(value, origin)));
      }
    }
  }

  void ignore(String request) {
    warn(SyntaxException.quote(request) + " has no effect: sbatch has nothing like it");
  }

  void warn(String problem) {
    warn.accept(origin + ": " + problem);
  }

  SyntaxException invalid(String request, String advice) {
    return new SyntaxException(
        origin + ": cannot read " + SyntaxException.quote(request) + "; " + advice);
  }
}
