package dev.allot.slurm.options;

import dev.allot.slurm.RefusalException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits the options of a heterogeneous job or step, whose components are parted by a word. */
public final class Components {
  public static final int MAX = 128;

  /** The options that hold for the later components too, unless those give their own. */
  private static final Set<String> CARRIED =
      Set.of(
          "account",
          "begin",
          "chdir",
          "clusters",
          "comment",
          "deadline",
          "dependency",
          "distribution",
          "error",
          "exclude",
          "export",
          "extra",
          "input",
          "job-name",
          "label",
          "mem",
          "mpi",
          "nice",
          "open-mode",
          "output",
          "propagate",
          "pty",
          "qos",
          "reservation",
          "task-epilog",
          "task-prolog",
          "time",
          "time-min",
          "unbuffered",
          "wckey");

  private Components() {}

  /** Parses each component's words. What follows a component's first operand is its command. */
  public static List<Arguments> ofCommands(OptionTable table, List<Argument> words) {
    List<Arguments> components = new ArrayList<>();
    for (List<Argument> rest = words; ; ) {
      Arguments parsed = table.parseLeading(rest);
      List<Argument> operands = parsed.operands();
      int mark = operands.stream().map(Argument::text).toList().indexOf(":");
      add(
          components,
          new Arguments(parsed.options(), mark < 0 ? operands : operands.subList(0, mark)));
      if (mark < 0) {
        return components;
      }
      rest = operands.subList(mark + 1, operands.size());
    }
  }

  /** The same where only the last component has operands, among which a mark is a word like any. */
  public static List<Arguments> ofOptions(
      OptionTable table, List<Argument> words, Set<String> marks) {
    List<Arguments> components = new ArrayList<>();
    Arguments parsed = table.parseLeading(words);
    while (!parsed.operands().isEmpty() && marks.contains(parsed.operands().getFirst().text())) {
      add(components, new Arguments(parsed.options(), List.of()));
      parsed = table.parseLeading(parsed.operands().subList(1, parsed.operands().size()));
    }
    add(components, parsed);
    return components;
  }

  /** All the options together, with the last component's operands. */
  public static Arguments joined(List<Arguments> components) {
    return new Arguments(
        components.stream().flatMap(one -> one.options().stream()).toList(),
        components.getLast().operands());
  }

  public static boolean isCarried(GivenOption given) {
    return CARRIED.contains(given.name());
  }

  private static void add(List<Arguments> components, Arguments next) {
    if (components.size() == MAX) {
      throw new RefusalException("there are over 128 components; join those that are alike");
    }
    boolean hasMemory = next.has("mem-per-cpu") || next.has("mem-per-gpu");
    components.add(
        components.isEmpty()
            ? next
            : next.after(
                components.getLast().options().stream()
                    .filter(
                        given ->
                            isCarried(given)
                                && !next.has(given.name())
                                && !(hasMemory && given.name().equals("mem")))
                    .toList()));
  }
}
