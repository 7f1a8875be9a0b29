package dev.allot.slurm.options;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A parsed command line: its options and its operands, each in the order given. */
public record Arguments(List<GivenOption> options, List<Argument> operands) {
  public boolean has(String name) {
    return last(name).isPresent();
  }

  /** The value that wins when an option is repeated. */
  public Optional<String> last(String name) {
    return options.reversed().stream()
        .filter(given -> given.name().equals(name))
        .findFirst()
        .map(GivenOption::value);
  }

  /** The parsed value that wins among options that mean the same. An error names the option. */
  public <T> Optional<T> value(Function<String, T> parser, String... names) {
    for (GivenOption given : options.reversed()) {
      if (List.of(names).contains(given.name())) {
        try {
          return Optional.of(parser.apply(given.value()));
        } catch (SyntaxException e) {
          throw given.explain(e);
        }
      }
    }
    return Optional.empty();
  }

  /** The same with only some of the options. */
  public Arguments keeping(Predicate<GivenOption> kept) {
    return new Arguments(options.stream().filter(kept).toList(), operands);
  }

  /** The same with options that give way to these ones. */
  public Arguments after(List<GivenOption> weaker) {
    return new Arguments(Stream.concat(weaker.stream(), options.stream()).toList(), operands);
  }

  /** The items of a list option. Repeats add up, as do the options that are named together. */
  public List<String> items(String... names) {
    List<String> wanted = List.of(names);
    List<String> items = new ArrayList<>();
    for (GivenOption given : options) {
      if (wanted.contains(given.name())) {
        // An empty filter would match everything, which is never what an unset shell variable
        // meant.
        if (given.items().isEmpty() && given.option().value() == Option.Value.REQUIRED) {
          throw given.explain(new SyntaxException("the list is empty; give at least one value"));
        }
        items.addAll(given.items());
      }
    }
    return items;
  }

  /** Refuses any operand. The advice says which option to use in its place. */
  public void requireNoOperands(String advice) {
    if (!operands.isEmpty()) {
      throw new SyntaxException(
          "unexpected argument "
              + SyntaxException.quote(operands.getFirst().text())
              + "; "
              + advice);
    }
  }

  /** Refuses all unsupported options at once. */
  public void requireSupported() {
    refuse(
        options.stream()
            .filter(given -> given.option().support() == Option.Support.UNSUPPORTED)
            .map(given -> given.label(""))
            .distinct()
            .toList());
  }

  /** Refuses the things that these labels name, if there are any. */
  public static void refuse(Collection<String> labels) {
    if (!labels.isEmpty()) {
      throw new RefusalException(
          "not supported: "
              + String.join(", ", labels)
              + "; remove "
              + (labels.size() == 1 ? "it" : "them")
              + " and try again");
    }
  }
}
