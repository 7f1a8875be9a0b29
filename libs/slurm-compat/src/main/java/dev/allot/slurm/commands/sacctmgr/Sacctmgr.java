package dev.allot.slurm.commands.sacctmgr;

import static dev.allot.slurm.options.Option.ignored;
import static dev.allot.slurm.options.Option.works;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** Runs one statement of sacctmgr, giving either lines to print or changes to send. */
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
        if (!name.equals(ThisCluster.NAME)) {
          throw new RefusalException(
              "nothing is changed: this cluster is "
                  + ThisCluster.NAME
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
    if (action() == Action.SHOW
        && !statement.clusters().stream().allMatch(ThisCluster.NAME::equals)) {
      warnings.add("there is one cluster, and this shows it under any name");
    }
    return warnings;
  }

  public List<String> show(Arguments arguments, AccountSource source, ZonedDateTime now) {
    return new ShowTables(statement, source, arguments.has("associations")).lines(arguments, now);
  }

  public ChangePlan change(AccountSource source) {
    if (statement.verb() == Statement.Verb.MODIFY && statement.settings().isEmpty()) {
      throw new SyntaxException("nothing to change; give settings after 'set'");
    }
    ChangePlan changePlan = new ChangePlan();
    if (statement.entity() == Statement.Entity.QOS) {
      QosPlanner.plan(statement, source, changePlan);
      return changePlan;
    }
    new AccountPlanner(statement, source, changePlan, false).plan();
    return changePlan;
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
    statement.allow(Keyword.NAME, Keyword.FILE);
    boolean loads = action() == Action.LOAD;
    List<String> files =
        statement.conditions().stream()
            .filter(given -> given.key() == Keyword.FILE || (loads && given.key() == Keyword.NAME))
            .map(KeyValue::value)
            .toList();
    if (files.size() > 1 && files.stream().anyMatch("clean"::equalsIgnoreCase)) {
      Arguments.refuse(List.of("clean"));
    }
    if (files.size() > 1 || (loads && files.isEmpty())) {
      throw new SyntaxException("name one file, as in File=accounts.cfg");
    }
    return files.isEmpty() ? cluster() + ".cfg" : files.getFirst();
  }

  public static ChangePlan load(String text, AccountSource source) {
    ChangePlan changePlan = new ChangePlan();
    DumpFile.load(text, source, changePlan);
    return changePlan;
  }

  public String dump(AccountSource source) {
    return DumpFile.dump(cluster(), source);
  }

  private String cluster() {
    return statement.values(Keyword.NAME, Keyword.CLUSTER).stream()
        .findFirst()
        .orElse(ThisCluster.NAME);
  }
}
