package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Stops jobs from starting, or lets them start again. Running jobs are not affected. */
public abstract class PauseCommand extends Subcommand {
  @Parameters(
      paramLabel = "PARTITION",
      arity = "0..1",
      description = "The whole cluster when left out.")
  @Nullable String partition;

  private final boolean pauses;

  PauseCommand(boolean pauses) {
    this.pauses = pauses;
  }

  @Override
  public final int run(Shell shell) {
    AllotClient client = shell.client();
    List<String> fields = List.of("paused");
    if (partition == null) {
      client.update(
          SettingKind.POLICY.path(), Policy.newBuilder().setPaused(pauses).build(), fields);
    } else {
      client.update(
          AllotClient.path(SettingKind.PARTITION.path(), partition),
          Partition.newBuilder().setName(partition).setPaused(pauses).build(),
          fields);
    }
    String subject = partition == null ? "The cluster" : "Partition " + partition;
    shell.out().println(Printable.line(subject + (pauses ? " is paused" : " is no longer paused")));
    return 0;
  }

  @Command(
      description = "Start no more jobs; those that run go on.",
      footer = {"  allot pause", "  allot pause debug"})
  public static final class Pause extends PauseCommand {
    public Pause() {
      super(true);
    }
  }

  @Command(
      description = "Lift a pause. For a suspended job, see suspend --resume.",
      footer = {"  allot resume", "  allot resume debug"})
  public static final class Resume extends PauseCommand {
    public Resume() {
      super(false);
    }
  }
}
