package dev.allot.slurm.commands.scrontab;

import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.SetCrontabRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.submit.sbatch.Directives;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a crontab: its entries, the #SCRON lines before each, and its variables. */
public final class Scrontab {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("e,edit", "Edit it (the default)"),
                  works("l,list", "Print it"),
                  works("r,remove", "Remove it, and cancel its waiting jobs"),
                  works("u,user=NAME", "List or remove this user's"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version")))
          .reading(
              Variable.works("VISUAL", "The editor"),
              Variable.works("EDITOR", "The editor, if VISUAL is not set"));

  /** What an editor is given where there is no crontab yet. */
  public static final String TEMPLATE =
      """
      # Each entry is a minute, an hour, a day, a month, a weekday and a command.
      # Lines that begin with #SCRON give sbatch's options to the entry after them.
      # To try this one, remove the first "# " from its two lines:
      #
      # #SCRON --time=30 --output=nightly.out
      # 30 2 * * 1-5 ./nightly.sh
      """;

  private static final Pattern OPTIONS = Pattern.compile("#SCRON\\b(.*)");
  private static final Pattern VARIABLE =
      Pattern.compile("([A-Za-z_]\\w*+)\\s*+=\\s*+(?:\"(.*)\"|'(.*)'|(.*))");
  private static final Pattern ENTRY =
      Pattern.compile("(@\\w++|[\\d*]\\S*+(?:\\s++\\S++){4})\\s++(.+)");
  private static final Pattern REFERENCE = Pattern.compile("\\$(\\w++)|\\$\\{(\\w++)}");
  private static final Map<String, String> NAMED_TIMES =
      Map.of("@elevenses", "0 11 * * *", "@fika", "0 15 * * *", "@teatime", "0 16 * * *");

  private Scrontab() {}

  /**
   * The request that makes this text the caller's crontab. Relative paths start from the home
   * folder.
   */
  public static SetCrontabRequest read(
      String given, String home, ZonedDateTime now, Consumer<String> warn) {
    String text = given.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    SetCrontabRequest.Builder request =
        SetCrontabRequest.newBuilder().setText(text).setTimeZone(now.getZone().getId());
    Map<String, String> variables = new TreeMap<>();
    List<Argument> words = new ArrayList<>();
    String[] lines = text.split("\n", -1);
    for (int number = 1; number <= lines.length; number++) {
      String line = lines[number - 1].strip();
      String origin = "line " + number;
      Matcher option = OPTIONS.matcher(line);
      Matcher variable = VARIABLE.matcher(line);
      Matcher entry = ENTRY.matcher(line);
      if (option.matches()) {
        words.addAll(Directives.words(filledIn(option.group(1), variables), origin, warn));
      } else if (line.startsWith("#DISABLED:")) {
        words.clear();
      } else if (variable.matches()) {
        variables.put(
            variable.group(1),
            Stream.of(2, 3, 4)
                .map(variable::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(""));
      } else if (entry.matches()) {
        String schedule =
            NAMED_TIMES.getOrDefault(entry.group(1), entry.group(1).replaceAll("\\s+", " "));
        request
            .addEntriesBuilder()
            .setLine(number)
            .setSchedule(schedule)
            .setJob(job(words, entry.group(2), variables, home, now, warn));
        words.clear();
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        throw new SyntaxException(
            origin
                + ": cannot read "
                + SyntaxException.quote(line)
                + "; write five fields of time and a command, as in 30 2 * * 1-5 ./nightly.sh");
      }
    }
    if (!words.isEmpty()) {
      warn.accept(words.getFirst().locate("#SCRON has no effect, since no entry follows it"));
    }
    return request.build();
  }

  private static String filledIn(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    variables.getOrDefault(
                        Objects.requireNonNullElse(match.group(1), match.group(2)),
                        match.group())));
  }

  private static SubmitJobRequest job(
      List<Argument> words,
      String command,
      Map<String, String> variables,
      String home,
      ZonedDateTime now,
      Consumer<String> warn) {
    Arguments arguments = SbatchOptions.TABLE.parse(words);
    arguments.requireNoOperands("a #SCRON line holds only options");
    Arguments.refuse(
        arguments.options().stream()
            .filter(given -> Set.of("wrap", "wait", "test-only").contains(given.name()))
            .map(given -> given.label(""))
            .toList());
    String program = command.split("\\s", 2)[0];
    SubmitJobRequest base =
        SubmitJobRequest.newBuilder()
            .setScript("#!/bin/sh\n" + command + "\n")
            .setSubmitDir(home)
            .setCommand(program)
            .setSubmitLine(command)
            .build();
    Sbatch.Submission submission =
        new Sbatch(arguments, variables).submission(base, Directives::noFile, now);
    submission.warnings().forEach(warn);
    SubmitJobRequest.Builder job = submission.request().toBuilder().setLoginEnvironment(true);
    if (!arguments.has("job-name")) {
      job.setName(program);
    }
    return (job.hasAppendOutput() ? job : job.setAppendOutput(true)).build();
  }
}
