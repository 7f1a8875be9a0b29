package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.RawInvocation;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Builds sbatch's request from its command line, the SBATCH_ variables and the script. */
public final class Sbatch {
  /** A finished request, and how the command is to behave. */
  public record Submission(
      SubmitJobRequest request,
      List<String> warnings,
      boolean waits,
      boolean parsable,
      boolean quiet,
      boolean testOnly) {}

  private final List<OptionSource> commands;
  private final OptionSource variables;
  private final Arguments arguments;
  private final Map<String, String> environment;

  /**
   * Checks the command line and the variables, so that an error there shows before a script is
   * read.
   */
  public Sbatch(Arguments arguments, Map<String, String> environment) {
    this(List.of(arguments), environment);
  }

  /** The same for the components of a heterogeneous job, of which the last has the operands. */
  public Sbatch(List<Arguments> components, Map<String, String> environment) {
    arguments = Components.joined(components);
    this.environment = environment;
    commands = components.stream().map(one -> new OptionSource(one.options())).toList();
    variables = new OptionSource(SbatchOptions.fromEnvironment(environment));
    if (arguments.has("wrap") && !arguments.operands().isEmpty()) {
      throw new RefusalException(
          "Script arguments not permitted with --wrap option; quote the whole command");
    }
  }

  /** The script that --wrap stands for, if it is given. */
  public Optional<String> wrappedScript() {
    return arguments
        .last("wrap")
        .map(command -> RawText.isText(command) ? command : "eval " + RawText.shellWord(command))
        .map(command -> "#!/bin/sh\n" + command + "\n");
  }

  /** The script's file, unless it is wrapped or comes from standard input. */
  public Optional<String> scriptFile() {
    return arguments.operands().stream().findFirst().map(Argument::text);
  }

  /**
   * Completes a request that holds the script and what only the caller knows, such as submit_dir.
   *
   * @param files gives the text of a file that an option names
   */
  public Submission submission(
      SubmitJobRequest base, UnaryOperator<String> files, ZonedDateTime now) {
    MergedOptions mergedOptions = new MergedOptions(base, commands, variables, files, now);
    SubmitJobRequest.Builder request = mergedOptions.request();
    if (!request.hasName()) {
      request.setName(
          scriptFile()
              .map(file -> file.substring(file.lastIndexOf('/') + 1))
              .orElse(arguments.has("wrap") ? "wrap" : "sbatch"));
    }
    if (!request.hasWorkDir()) {
      request.setWorkDir(base.getSubmitDir());
    }
    scriptFile()
        .filter(file -> !file.equals("-"))
        .ifPresent(
            file ->
                request.setCommand(
                    file.startsWith(".")
                        ? file
                        : MergedOptions.resolve(base.getSubmitDir(), file)));
    Optional.ofNullable(environment.get("SLURM_UMASK"))
        .filter(text -> text.matches("0?[0-7]{1,3}"))
        .ifPresent(text -> request.setUmask(Integer.parseInt(text, 8)));
    RawInvocation.putArguments(
        request, arguments.operands().stream().skip(1).map(Argument::text).toList());
    request
        .clearSoftLimits()
        .putAllSoftLimits(
            ResourceLimit.carried(
                base.getSoftLimitsMap(),
                mergedOptions.get("propagate").map(GivenOption::value),
                environment));
    Optional<String> list = mergedOptions.get("export").map(GivenOption::value);
    Optional<String> file = mergedOptions.get("export-file").map(GivenOption::value);
    ExportOption export = ExportOption.parse(list.orElse(file.isPresent() ? "NIL" : "ALL"));
    Map<String, String> exported = new TreeMap<>();
    // A number is a descriptor that the caller has open.
    file.map(name -> files.apply(name.matches("\\d+") ? "/dev/fd/" + name : name))
        .ifPresent(text -> exported.putAll(ExportOption.ofFile(text)));
    exported.putAll(export.select(environment));
    // What the options have set for the job's steps outweighs the caller's variables.
    exported
        .keySet()
        .removeIf(name -> name.startsWith("SLURM_") && request.containsEnvironment(name));
    list.ifPresent(value -> exported.put(ExportOption.VARIABLE, value));
    mergedOptions.get("get-user-env").ifPresent(_ -> exported.put("SLURM_GET_USER_ENV", "1"));
    RawInvocation.putVariables(request, exported);
    request.setLoginEnvironment(
        mergedOptions.get("get-user-env").isPresent()
            || (!export.all() && !list.orElse("NIL").equalsIgnoreCase("NIL")));

    export.names().stream()
        .filter(name -> !exported.containsKey(name) && !request.containsEnvironment(name))
        .findFirst()
        .ifPresent(
            name ->
                mergedOptions.warn(
                    "--export names "
                        + SyntaxException.quote(name)
                        + ", which is not set or is never passed on"));
    return new Submission(
        request.build(),
        mergedOptions.warnings(),
        mergedOptions.get("wait").isPresent(),
        mergedOptions.get("parsable").isPresent(),
        mergedOptions.get("quiet").isPresent(),
        mergedOptions.get("test-only").isPresent());
  }
}
