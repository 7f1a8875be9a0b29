package dev.allot.cli.steps.run;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.tasks.World;
import dev.allot.slurm.values.Counts;
import java.time.Duration;

/**
 * The options of srun that hold for all components of a step.
 *
 * @param afterFirstExit how long the other tasks may outlive the first; zero for as long as they
 *     like
 * @param x11 on which nodes the display is offered: all, first or last, or empty for none
 */
public record RunOptions(
    boolean killsOnBadExit, Duration afterFirstExit, Interrupt interrupt, String x11) {
  /** What one Ctrl-C does. */
  public enum Interrupt {
    SHOW_STATUS,
    PASS_ON,
    QUIT
  }

  public static RunOptions of(Arguments arguments) {
    return new RunOptions(
        arguments
            .value(text -> text.isEmpty() || StepOptions.choose(text, "1", "0"), "kill-on-bad-exit")
            .orElse(false),
        Duration.ofSeconds(arguments.value(text -> Counts.parse(text, 0), "wait").orElse(0)),
        arguments.has("quit-on-interrupt")
            ? Interrupt.QUIT
            : arguments.has("disable-status") ? Interrupt.PASS_ON : Interrupt.SHOW_STATUS,
        x11(arguments));
  }

  public static String x11(Arguments arguments) {
    return arguments
        .value(
            text -> {
              if (!text.matches("|all|batch|first|last")) {
                throw new SyntaxException("write all, first or last");
              }
              return text.isEmpty() ? "all" : text.replace("batch", "first");
            },
            "x11")
        .orElse("");
  }

  boolean forwardsX11(World world, World.Member member) {
    return x11.equals("all")
        || (x11.equals("first") && member.index() == 0)
        || (x11.equals("last") && member.index() == world.members().size() - 1);
  }
}
