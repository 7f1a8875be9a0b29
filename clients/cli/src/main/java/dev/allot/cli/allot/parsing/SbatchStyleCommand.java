package dev.allot.cli.allot.parsing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** A subcommand that parses its own words, since they are sbatch's options. */
public abstract class SbatchStyleCommand extends Subcommand {
  public final List<String> words = new ArrayList<>();

  public static final class TakeAll implements CommandLine.IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
      ((SbatchStyleCommand) command.userObject()).words.addAll(rest.reversed());
      rest.clear();
      return true;
    }
  }
}
