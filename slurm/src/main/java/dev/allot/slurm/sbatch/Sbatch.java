package dev.allot.slurm.sbatch;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.launch.ScriptCall;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Given;
import dev.allot.slurm.options.Word;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What the sbatch command submits. Its command line beats SBATCH_* variables, which beat
 * directives.
 */
public final class Sbatch {
  /** A finished request, and how the command is to behave. */
  public record Submission(
      SubmitJobRequest request,
      List<String> warnings,
      boolean waits,
      boolean parsable,
      boolean quiet,
      boolean testOnly) {}

  private final Layer command;
  private final Layer variables;
  private final Arguments arguments;
  private final Map<String, String> environment;

  /**
   * Checks the command line and the variables, so that an error there shows before a script is
   * read.
   */
  public Sbatch(Arguments arguments, Map<String, String> environment) {
    this.arguments = arguments;
    this.environment = environment;
    command = new Layer(arguments.options());
    variables = new Layer(SbatchOptions.fromEnvironment(environment));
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
    return arguments.operands().stream().findFirst().map(Word::text);
  }

  /**
   * Completes a request that holds the script and what only the caller knows, such as submit_dir.
   *
   * @param files gives the text of a file that an option names
   */
  public Submission submission(
      SubmitJobRequest base, UnaryOperator<String> files, ZonedDateTime now) {
    Merge merge = new Merge(base, command, variables, files, now);
    SubmitJobRequest.Builder request = merge.request();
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
                    file.startsWith(".") ? file : Merge.resolve(base.getSubmitDir(), file)));
    ScriptCall.putArguments(
        request, arguments.operands().stream().skip(1).map(Word::text).toList());
    request
        .clearSoftLimits()
        .putAllSoftLimits(
            ResourceLimit.carried(
                base.getSoftLimitsMap(), merge.get("propagate").map(Given::value), environment));
    Optional<String> list = merge.get("export").map(Given::value);
    Export export = Export.parse(list.orElse("ALL"));
    Map<String, String> exported = export.select(environment);
    list.ifPresent(value -> exported.put(Export.VARIABLE, value));
    ScriptCall.putVariables(request, exported);
    request.setLoginEnvironment(
        merge.get("get-user-env").isPresent()
            || (!export.all() && !list.orElse("").equalsIgnoreCase("NIL")));

    export.names().stream()
        .filter(name -> !exported.containsKey(name) && !request.containsEnvironment(name))
        .findFirst()
        .ifPresent(
            name ->
                merge.warn(
                    "--export names "
                        + SyntaxException.quote(name)
                        + ", which is not set or is never passed on"));
    return new Submission(
        request.build(),
        merge.warnings(),
        merge.get("wait").isPresent(),
        merge.get("parsable").isPresent(),
        merge.get("quiet").isPresent(),
        merge.get("test-only").isPresent());
  }
}
