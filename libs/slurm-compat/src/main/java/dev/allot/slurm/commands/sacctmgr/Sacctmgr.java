package dev.allot.slurm.commands.sacctmgr;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Clusters;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** One statement of sacctmgr, and what it prints or changes. */
public final class Sacctmgr {

  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("i,immediate", "Make changes without asking"),
                  works("n,noheader", "No headings"),
                  works("p,parsable", "End each field with |"),
                  works("P,parsable2", "Put | between fields"),
                  works("s,associations", "The same as withassoc"),
                  works("Q,quiet", "Do not describe changes"),
                  works("r,readonly", "Refuse to change anything"),
                  works("h,help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version"),
                  ignored("v,verbose", "there is nothing more to print")))
          .plus(Option.unsupported("json yaml"));

  /** What running the statement takes. */
  public enum Action {
    SHOW,
    CHANGE,
    LOAD,
    DUMP
  }

  private static final int MAX_LINE = 1 << 20;

  private final Statement statement;

  /** There is at least one word. */
  public Sacctmgr(List<String> words) {
    statement = Statement.parse(words);
    if (action() == Action.CHANGE || action() == Action.LOAD) {
      for (String name : statement.clusters()) {
        if (!name.equals(Clusters.NAME)) {
          throw new RefusalException(
              "nothing is changed: this cluster is "
                  + Clusters.NAME
                  + ", and knows no cluster "
                  + SyntaxException.quote(name)
                  + "; to change this one, name it or name none");
        }
      }
    }
  }

  /** The words of a script's line; none for a comment. */
  public static List<String> words(String line) {
    if (line.length() > MAX_LINE) {
      throw new SyntaxException("the line is longer than 1 MiB; split it");
    }
    String text = line.replaceFirst("^\uFEFF", "").strip();
    return text.startsWith("#") ? List.of() : Statement.words(text);
  }

  public Action action() {
    return switch (statement.verb()) {
      case SHOW -> Action.SHOW;
      case LOAD -> Action.LOAD;
      case DUMP -> Action.DUMP;
      default -> Action.CHANGE;
    };
  }

  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (statement.flags().contains("withdeleted")) {
      warnings.add("WithDeleted has no effect: \"show transaction\" lists what was deleted");
    }
    if (action() == Action.SHOW && !statement.clusters().stream().allMatch(Clusters.NAME::equals)) {
      warnings.add("there is one cluster, and this shows it under any name");
    }
    return warnings;
  }

  public List<String> show(Arguments arguments, Directory directory, ZonedDateTime now) {
    return new Listing(statement, directory, arguments.has("associations")).lines(arguments, now);
  }

  public Edit change(Directory directory) {
    if (statement.verb() == Statement.Verb.MODIFY && statement.settings().isEmpty()) {
      throw new SyntaxException("nothing to change; give settings after 'set'");
    }
    Edit edit = new Edit();
    if (statement.entity() == Statement.Entity.QOS) {
      QosChanges.plan(statement, directory, edit);
      return edit;
    }
    new Changes(statement, directory, edit, false).plan();
    return edit;
  }

  /** Slurm's words for a change that found nothing to do, which scripts look for. */
  public String nothing() {
    return switch (statement.verb()) {
      case MODIFY -> " Nothing modified";
      case DELETE -> " Nothing deleted";
      default -> " Nothing new added.";
    };
  }

  /** The file to load, or to dump to. */
  public String file() {
    statement.allow(Key.NAME, Key.FILE);
    boolean loads = action() == Action.LOAD;
    List<String> files =
        statement.conditions().stream()
            .filter(given -> given.key() == Key.FILE || (loads && given.key() == Key.NAME))
            .map(Setting::value)
            .toList();
    if (files.size() > 1 && files.stream().anyMatch("clean"::equalsIgnoreCase)) {
      Arguments.refuse(List.of("clean"));
    }
    if (files.size() > 1 || (loads && files.isEmpty())) {
      throw new SyntaxException("name one file, as in File=accounts.cfg");
    }
    return files.isEmpty() ? cluster() + ".cfg" : files.getFirst();
  }

  public static Edit load(String text, Directory directory) {
    Edit edit = new Edit();
    DumpFile.load(text, directory, edit);
    return edit;
  }

  public String dump(Directory directory) {
    return DumpFile.dump(cluster(), directory);
  }

  private String cluster() {
    return statement.values(Key.NAME, Key.CLUSTER).stream().findFirst().orElse(Clusters.NAME);
  }
}
