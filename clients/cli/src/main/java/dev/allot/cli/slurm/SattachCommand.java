package dev.allot.cli.slurm;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.port.JobPorts;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.streams.MergedStream;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.StepRef;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Shows the output of a running step, and gives it input, for as long as both last. */
final class SattachCommand extends SlurmCommand {
  private static final int INTERRUPTED = 130;
  private static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("l,label", "Begin each line with its task's number"),
                  works("layout", "Only show which tasks are on which node"),
                  works("output-filter=RANK", "Only this task's output"),
                  works("error-filter=RANK", "Only this task's errors"),
                  works("pty", "Pass on every key, for a step that has a terminal"),
                  works("Q,quiet", "Print no remarks (it prints none)"),
                  works("h,help", "Show this help"),
                  works("u,usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("input-filter=X"));

  SattachCommand(Shell shell) {
    super(
        shell,
        TABLE,
        "[OPTION]... JOB.STEP\nJoins the input and output of a step of yours. Ctrl-C leaves it running.",
        "sattach 42.0\n");
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    warnOfIgnored(arguments);
    StepRef step =
        StepRef.parse(
            arguments.operands().size() == 1 ? arguments.operands().getFirst().text() : "");
    if (step.number().isEmpty()) {
      throw new SyntaxException("name one step that srun started, as in: sattach 42.0");
    }
    try (StepLink link =
        StepLink.open(
            JobPorts.ofJob(shell, step.job()),
            "attach",
            List.of("step=" + step.number().getAsInt()))) {
      Function<String, List<String>> layout = link.answer().values();
      if (arguments.has("layout")) {
        printLayout(layout);
        return 0;
      }
      return follow(
          link,
          arguments,
          Integer.parseInt(layout.apply("tasks").getFirst()),
          layout.apply("terminal").contains("true"));
    }
  }

  private void printLayout(Function<String, List<String>> layout) {
    List<String> nodes = layout.apply("node");
    shell
        .out()
        .printf(
            "Job step layout:%n\t%s tasks, %d nodes (%s)%n%n",
            layout.apply("tasks").getFirst(), nodes.size(), layout.apply("node_list").getFirst());
    for (int index = 0; index < nodes.size(); index++) {
      String[] parts = nodes.get(index).split(":", 2);
      shell
          .out()
          .printf(
              "\tNode %d (%s), %d task(s): %s %n",
              index, parts[0], parts[1].split(" ", -1).length, parts[1]);
    }
  }

  private int follow(StepLink link, Arguments arguments, int tasks, boolean terminal) {
    Attendant caller = shell.process().attendant();
    Map<Character, Optional<Integer>> filters =
        Map.of(
            StepLink.OUTPUT,
            arguments.value(text -> Counts.parse(text, 0), "output-filter"),
            StepLink.ERRORS,
            arguments.value(text -> Counts.parse(text, 0), "error-filter"));
    MergedStream output = new MergedStream(shell.out(), tasks, arguments.has("label"), terminal);
    MergedStream errors = new MergedStream(shell.err(), tasks, arguments.has("label"), terminal);
    boolean raw = terminal && arguments.has("pty");
    AtomicBoolean left = new AtomicBoolean();
    Runnable leave =
        () -> {
          left.set(true);
          link.close();
        };
    caller.onWriteFailure(() -> Thread.startVirtualThread(leave));
    caller.onSignal(
        name -> {
          if (!name.equals("WINCH")) {
            leave.run();
          } else if (raw) {
            link.send(StepLink.WINDOW, caller.setRaw(true));
          }
        });
    if (raw) {
      link.send(StepLink.WINDOW, caller.setRaw(true));
    }
    Thread feeder = Thread.startVirtualThread(() -> feed(caller, link));
    try {
      for (StepFrame frame = link.receive(); ; frame = link.receive()) {
        if (frame.kind() == StepLink.DONE) {
          return frame.task();
        }
        if (filters.getOrDefault(frame.kind(), Optional.empty()).orElse(frame.task())
            == frame.task()) {
          (frame.kind() == StepLink.OUTPUT ? output : errors).write(frame.task(), frame.body());
        }
      }
    } catch (IOException _) {
      if (left.get()) {
        return INTERRUPTED;
      }
      throw new CommandException(
          "lost the step: its srun is gone, or its output came faster than it was read here");
    } finally {
      feeder.interrupt();
      output.finish();
      errors.finish();
    }
  }

  /** The end of this input is not passed on, since the step has its own. */
  private static void feed(Attendant caller, StepLink link) {
    try {
      for (byte[] piece = caller.readInput(); piece.length > 0; piece = caller.readInput()) {
        link.send(StepLink.INPUT, 0, piece);
      }
    } catch (InterruptedException _) {
      // The step is over.
    }
  }
}
