package dev.allot.slurm.submit.steps;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.NodeRange;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The nodes, tasks and CPUs that a step asks of its job. A count that was not given is 0.
 *
 * @param distribution "block", "cyclic" or empty
 * @param exact whether tasks are told only of their own CPUs
 */
public record StepRequest(
    int leastNodes,
    int mostNodes,
    int tasks,
    int tasksPerNode,
    int cpusPerTask,
    List<String> required,
    List<String> excluded,
    String distribution,
    boolean overlap,
    boolean overcommit,
    boolean exact) {
  public static final int MAX_TASKS = 1 << 18;

  /** How many steps of a job are kept for sacct. */
  public static final int MAX_RECORDED = 1000;

  public static StepRequest of(Arguments arguments) {
    NodeRange nodes = value(arguments, NodeRange::parse, "nodes").orElse(new NodeRange(0, 0));
    return new StepRequest(
        nodes.least(),
        nodes.most(),
        count(arguments, "ntasks"),
        count(arguments, "ntasks-per-node", "tasks-per-node"),
        count(arguments, "cpus-per-task"),
        value(arguments, HostList::expand, "nodelist").orElse(List.of()),
        value(arguments, HostList::expand, "exclude").orElse(List.of()),
        value(arguments, StepRequest::distribution, "distribution").orElse(""),
        arguments.has("overlap"),
        arguments.has("overcommit"),
        Stream.of("exact", "exclusive", "cpus-per-task").anyMatch(arguments::has));
  }

  /** The request for a step that takes all of the allocation that srun made for it. */
  public StepRequest whole() {
    return new StepRequest(
        0, 0, 0, 0, cpusPerTask, List.of(), List.of(), distribution, overlap, overcommit, false);
  }

  static <T> Optional<T> value(Arguments arguments, Function<String, T> parser, String... names) {
    for (GivenOption givenOption : arguments.options().reversed()) {
      if (List.of(names).contains(givenOption.name())) {
        try {
          return Optional.of(parser.apply(givenOption.value()));
        } catch (SyntaxException e) {
          throw givenOption.explain(e);
        }
      }
    }
    return Optional.empty();
  }

  private static int count(Arguments arguments, String... names) {
    return value(arguments, text -> Counts.parse(text, 1), names).orElse(0);
  }

  private static String distribution(String text) {
    String order = text.toLowerCase(Locale.ROOT).split("[:,]", -1)[0].replace("*", "block");
    if (!order.equals("block") && !order.equals("cyclic")) {
      throw new RefusalException("only block and cyclic are supported");
    }
    return order;
  }
}
