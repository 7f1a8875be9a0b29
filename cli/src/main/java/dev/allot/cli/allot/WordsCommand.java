package dev.allot.cli.allot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** A subcommand that parses its own words, since they are sbatch's options. */
abstract class WordsCommand extends Subcommand {
  final List<String> words = new ArrayList<>();

  static final class TakeAll implements CommandLine.IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
      ((WordsCommand) command.userObject()).words.addAll(rest.reversed());
      rest.clear();
      return true;
    }
  }
}
