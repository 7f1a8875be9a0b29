package dev.allot.cli.steps.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.tasks.World;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes what a step's tasks write to where its options say, and to any sattach. */
public final class StepOutput {
  private final Shell shell;
  private final World world;
  private final Watchers watchers;
  private final Map<String, PrintStream> files = new HashMap<>();

  /** For each component. */
  private final List<MergedStream> outputs = new ArrayList<>();

  private final List<MergedStream> errors = new ArrayList<>();

  /** Opens the files. There is a working directory for each component. */
  public StepOutput(Shell shell, World world, List<String> directories, Watchers watchers) {
    this.shell = shell;
    this.world = world;
    this.watchers = watchers;
    for (World.Member member : world.members()) {
      if (member.component() == outputs.size()) {
        StepOptions.Streams streams = member.step().options().streams();
        String directory = directories.get(member.component());
        outputs.add(
            new MergedStream(
                open(streams.output(), member, directory, shell.out()),
                world.size(),
                streams.label(),
                streams.unbuffered()));
        errors.add(
            new MergedStream(
                open(streams.errors(), member, directory, shell.err()),
                world.size(),
                streams.label(),
                streams.unbuffered()));
      }
    }
  }

  /** Whether a pattern is the number of the one task whose output is wanted. */
  public static boolean namesTask(String pattern, World world) {
    return pattern.matches("\\d{1,9}") && Integer.parseInt(pattern) < world.size();
  }

  /** A file that all tasks share is written here, so that nodes never write over each other. */
  private PrintStream open(String pattern, World.Member member, String directory, PrintStream own) {
    if (pattern.isEmpty() || FilePattern.variesByTask(pattern) || namesTask(pattern, world)) {
      return own;
    }
    return files.computeIfAbsent(
        RawText.resolve(directory, member.path(pattern, 0)),
        path -> {
          try {
            Attendant.Access access =
                member.step().options().streams().append()
                    ? Attendant.Access.APPEND
                    : Attendant.Access.TRUNCATE;
            return new PrintStream(
                shell.process().attendant().open(path, access).output(), false, UTF_8);
          } catch (IOException e) {
            throw new CommandException(
                "cannot open " + RawText.shown(path) + " (" + e.getMessage() + ")");
          }
        });
  }

  /** The kind is that of output or of errors. */
  public void write(char kind, int rank, ByteString bytes) {
    watchers.pass(new StepFrame(kind, rank, bytes));
    (kind == StepLink.OUTPUT ? outputs : errors)
        .get(world.memberOf(rank).component())
        .write(rank, bytes);
  }

  /** Writes a line with the errors of a rank, in the form that Slurm's node gives it. */
  public void notice(int rank, String line) {
    write(StepLink.ERRORS, rank, ByteString.copyFromUtf8("slurmstepd: error: " + line + "\n"));
  }

  /** Returns once all is written, or has failed to be. */
  public void finish() {
    outputs.forEach(MergedStream::finish);
    errors.forEach(MergedStream::finish);
    shell.process().attendant().settle();
  }
}
