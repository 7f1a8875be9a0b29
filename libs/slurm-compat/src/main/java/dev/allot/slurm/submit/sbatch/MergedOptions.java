package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.PbsEnvironment;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.HostList;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Merges the options of the command line, the variables and the script, in that priority. */
final class MergedOptions {
  /** Options that act on the sbatch command itself, and so mean nothing in a script. */
  private static final List<String> COMMAND_ONLY = List.of("wrap", "help", "usage", "version");

  private static final int MAX_WARNINGS = 100;

  private final SubmitJobRequest.Builder request;
  private final List<OptionSource> layers;
  private final List<String> warnings = new ArrayList<>();

  /**
   * Fills the request's unset fields from the command line, the variables, the script's lines for
   * other schedulers and its #SBATCH lines, in this order.
   *
   * @param files gives the text of a file that an option names
   */
  MergedOptions(
      SubmitJobRequest typed,
      List<OptionSource> commands,
      OptionSource variables,
      UnaryOperator<String> files,
      ZonedDateTime now) {
    this(typed, BatchScript.read(typed.getScript()), commands, variables, 0, files, now);
  }

  /** The first component also merges the others, and adds them to its request. */
  private MergedOptions(
      SubmitJobRequest typed,
      BatchScript script,
      List<OptionSource> commands,
      OptionSource variables,
      int component,
      UnaryOperator<String> files,
      ZonedDateTime now) {
    OptionSource command = layer(commands, component);
    OptionSource directives = layer(script.directives(), component);
    request = typed.toBuilder().setScript(script.text()).setIgnoreDirectives(true);
    boolean ignoresPbs =
        Stream.of(command, variables, directives)
            .anyMatch(layer -> layer.get("ignore-pbs").isPresent());
    List<BatchScript.Foreign> lines = ignoresPbs || component > 0 ? List.of() : script.foreign();
    OptionSource foreign =
        new OptionSource(
            lines.isEmpty() ? List.of() : ForeignDirectives.translate(lines, this::warn));
    if (lines.stream().anyMatch(BatchScript.Foreign::isPbs)) {
      request.putEnvironment(PbsEnvironment.MARK, PbsEnvironment.BATCH);
    }
    // As in Slurm, a variable gives way to another kind of memory request, and nothing else does.
    List<GivenOption> memory =
        Stream.of(command, foreign, directives).flatMap(layer -> layer.memory().stream()).toList();
    OptionSource.requireOneMemory(memory);
    if (!memory.isEmpty() && variables.get(memory.getFirst().name()).isEmpty()) {
      variables.forgetMemory();
    }
    layers = List.of(command, variables, foreign, directives);
    List<String> unsupported = new ArrayList<>();
    for (OptionSource layer : layers) {
      unsupported.addAll(layer.fill(request, now));
      warnings.addAll(layer.warnings());
    }
    Arguments.refuse(unsupported);
    warnings.addAll(script.warnings());
    ResourceRequest.Builder size = request.getResourcesBuilder();
    if (!typed.getResources().hasNodeList() && size.getNodeList().contains("/")) {
      size.setNodeList(hosts(size.getNodeList(), files));
    }
    if (!typed.getResources().hasExcludedNodes() && size.getExcludedNodes().contains("/")) {
      size.setExcludedNodes(hosts(size.getExcludedNodes(), files));
    }
    for (String name : COMMAND_ONLY) {
      directives
          .get(name)
          .ifPresent(
              given -> warn(given.word().locate("--" + name + " has no effect in a script")));
    }
    if (request.getResources().hasSwitchWait()
        && !request.getResources().hasSwitches()
        && !typed.getResources().hasSwitchWait()) {
      warn("SBATCH_WAIT4SWITCH has no effect without --switches");
      request.getResourcesBuilder().clearSwitchWait();
    }
    if (!typed.hasWorkDir() && request.hasWorkDir()) {
      request.setWorkDir(resolve(typed.getSubmitDir(), request.getWorkDir()));
    }
    SizeResolver.apply(this, typed.getResources());
    int count =
        component > 0 || typed.getComponentsCount() > 0
            ? 0
            : Math.max(commands.size(), script.directives().size());
    for (int next = 1; next < count; next++) {
      MergedOptions other =
          new MergedOptions(
              SubmitJobRequest.newBuilder().setSubmitDir(typed.getSubmitDir()).build(),
              script,
              commands,
              variables,
              next,
              files,
              now);
      other.warnings.stream().filter(warning -> !warnings.contains(warning)).forEach(this::warn);
      request.addComponents(ComponentFields.split(other.request, request));
    }
  }

  /** A source with fewer components than the job still has what carries over from its last. */
  private static OptionSource layer(List<OptionSource> components, int component) {
    return component < components.size()
        ? components.get(component)
        : components.getLast().carried();
  }

  SubmitJobRequest.Builder request() {
    return request;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void warn(String warning) {
    if (warnings.size() < MAX_WARNINGS) {
      warnings.add(warning);
    }
  }

  /** The use of an option that wins. */
  Optional<GivenOption> get(String name) {
    for (OptionSource layer : layers) {
      Optional<GivenOption> given = layer.get(name);
      if (given.isPresent()) {
        return given;
      }
    }
    return Optional.empty();
  }

  /** The use of an option in the script itself. */
  Optional<GivenOption> directive(String name) {
    return layers.getLast().get(name);
  }

  /** The names in a file, where blanks, commas or lines part them and "#" starts a comment. */
  private static String hosts(String file, UnaryOperator<String> files) {
    List<String> names = HostList.expand(files.apply(file).replaceAll("\uFEFF|#.*", ""));
    if (names.isEmpty()) {
      throw new RefusalException(
          SyntaxException.quote(file) + " names no node; write one on each line");
    }
    return HostList.compress(names.stream().distinct().toList());
  }

  static String resolve(String base, String directory) {
    if (base.isEmpty() || directory.startsWith("/")) {
      return directory;
    }
    if (directory.equals(".")) {
      return base;
    }
    return base
        + (base.endsWith("/") ? "" : "/")
        + (directory.startsWith("./") ? directory.substring(2) : directory);
  }
}
