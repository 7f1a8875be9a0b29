package dev.allot.slurm.commands.scontrol;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The options and the commands of scontrol. */
public final class Scontrol {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("o,oneliner", "One line for each record"),
                  works("d,details", "What a job holds on each node"),
                  works("a,all", "All partitions (none is ever hidden)").from("SCONTROL_ALL"),
                  works("hide", "Without hidden partitions (none is)"),
                  works("F,future", "With nodes that are yet to come (there are none)")
                      .from("SCONTROL_FUTURE"),
                  works("local", ThisCluster.ALONE).from("SCONTROL_LOCAL"),
                  works("federation", ThisCluster.ALONE).from("SCONTROL_FEDERATION"),
                  works("sibling", ThisCluster.ALONE).from("SCONTROL_SIBLING"),
                  works("Q,quiet", "Print only errors and what was asked for (the default)"),
                  ThisCluster.OPTION,
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(JsonAnswer.OPTIONS)
          .plus(Option.unsupported("u,uid=X"))
          .reading(
              Variable.TIME_FORMAT,
              Variable.TASK_LIST_LENGTH,
              Variable.DEBUG_FLAGS,
              Variable.ignored("SLURM_TOPO_LEN", "lines of the topology are never cut"),
              Variable.ignored("SLURM_CONF_OUT", "there is no write config"));

  /** A word stands for the first of these that it begins. */
  public static final List<String> VERBS =
      List.of(
          "show",
          "update",
          "hold",
          "holdu",
          "uhold",
          "release",
          "requeue",
          "requeuehold",
          "resume",
          "suspend",
          "create",
          "delete",
          "ping",
          "reboot",
          "cancel_reboot",
          "write",
          "version",
          "reconfigure",
          "top",
          "token",
          "notify",
          "wait_job",
          "completing",
          "help",
          "all",
          "details",
          "oneliner",
          "quiet",
          "verbose",
          "hide",
          "local",
          "exit",
          "quit");

  /** Slurm's other commands, with what to do here instead. */
  public static final Map<String, String> REFUSED =
      Map.ofEntries(
          Map.entry("abort", "stop the services as you started them"),
          Map.entry("shutdown", "stop the services as you started them"),
          Map.entry("takeover", "stop the leader, and a standby takes over"),
          Map.entry("cluster", "there is only this cluster"),
          Map.entry("setdebug", "set the level in the service's settings"),
          Map.entry("setdebugflags", "set the level in the service's settings"),
          Map.entry("schedloglevel", "set the level in the service's settings"),
          Map.entry("fsdampeningfactor", "fair share follows Fair Tree, which has no such factor"),
          Map.entry("errnumstr", "errors here have words and no numbers"),
          Map.entry("pidinfo", "look at SLURM_JOB_ID in the process's variables"),
          Map.entry("listpids", "look at SLURM_JOB_ID in the processes' variables"));

  private Scontrol() {}

  public static Optional<String> keyword(String word, List<String> choices) {
    return choices.stream()
        .filter(choice -> choice.equalsIgnoreCase(word))
        .findFirst()
        .or(
            () ->
                choices.stream()
                    .filter(
                        choice ->
                            !word.isEmpty()
                                && choice.regionMatches(true, 0, word, 0, word.length()))
                    .findFirst());
  }
}
