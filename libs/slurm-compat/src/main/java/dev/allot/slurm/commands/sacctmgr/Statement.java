package dev.allot.slurm.commands.sacctmgr;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One parsed command of sacctmgr. A bare name counts as a condition with the key NAME.
 *
 * @param conditions what stands before "set" or after "where"
 * @param flags such as "withassoc"
 */
record Statement(
    Verb verb,
    Entity entity,
    List<KeyValue> conditions,
    List<KeyValue> settings,
    Set<String> flags) {
  private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)([-+]?)=(.*)", Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
  private static final List<String> FLAGS =
      List.of(
          "withassoc",
          "withcoordinators",
          "withdeleted",
          "withsubaccounts",
          "wolimits",
          "woplimits");

  enum Verb {
    ADD,
    MODIFY,
    DELETE,
    SHOW,
    LOAD,
    DUMP
  }

  enum Entity {
    ACCOUNT,
    ASSOCIATION,
    CLUSTER,
    COORDINATOR,
    EVENT,
    QOS,
    TRANSACTION,
    USER;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Statement parse(List<String> words) {
    Verb verb = verb(words.getFirst());
    boolean onFile = verb == Verb.LOAD || verb == Verb.DUMP;
    Entity entity = onFile ? Entity.CLUSTER : entity(words.size() > 1 ? words.get(1) : "");
    Statement statement =
        new Statement(verb, entity, new ArrayList<>(), new ArrayList<>(), new HashSet<>());
    boolean setting = false;
    for (String word : words.subList(onFile ? 1 : 2, words.size())) {
      Matcher assignment = ASSIGNMENT.matcher(word);
      String lower = word.toLowerCase(Locale.ROOT);
      Optional<String> flag =
          FLAGS.stream()
              .filter(known -> lower.length() > 4 && known.startsWith(lower))
              .findFirst()
              .or(() -> Optional.of(lower).filter("tree"::equals));
      if (assignment.matches()) {
        KeyValue given =
            KeyValue.of(assignment.group(1), assignment.group(2), unquoted(assignment.group(3)));
        (setting && verb == Verb.MODIFY ? statement.settings : statement.conditions).add(given);
      } else if (lower.equals("where") || lower.equals("set")) {
        setting = lower.equals("set");
      } else if (verb == Verb.SHOW && flag.isPresent()) {
        statement.flags.add(flag.get());
      } else if (setting) {
        throw new SyntaxException(
            SyntaxException.quote(word) + " is not a setting; write it like Fairshare=10");
      } else {
        statement.conditions.add(new KeyValue("Name", Keyword.NAME, "", word));
      }
    }
    return statement;
  }

  /** Splits a line of a script as a shell would, expanding nothing. */
  static List<String> words(String line) {
    if (!WORD.matcher(line).replaceAll("").isBlank()) {
      throw new SyntaxException("a quote is not closed");
    }
    return WORD.matcher(line)
        .results()
        .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
        .toList();
  }

  /** The clusters that it is for, in lower case; none if it does not say. */
  List<String> clusters() {
    return entity == Entity.CLUSTER && verb != Verb.LOAD
        ? lowered(Keyword.NAME, Keyword.CLUSTER)
        : lowered(Keyword.CLUSTER);
  }

  /** The items of all conditions with these keys. */
  List<String> values(Keyword... keys) {
    return conditions.stream()
        .filter(given -> Arrays.asList(keys).contains(given.key()))
        .flatMap(given -> given.items().stream())
        .distinct()
        .toList();
  }

  /** The same in lower case, as the names of accounts are. */
  List<String> lowered(Keyword... keys) {
    return values(keys).stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().toList();
  }

  /** The partitions that it names. An empty name stands for a member's terms in all others. */
  List<String> partitions() {
    return conditions.stream()
        .filter(given -> given.key() == Keyword.PARTITION)
        .flatMap(given -> given.value().isEmpty() ? Stream.of("") : given.items().stream())
        .distinct()
        .toList();
  }

  List<KeyValue> conditionsBut(Keyword... keys) {
    return conditions.stream()
        .filter(
            given -> given.key() != Keyword.CLUSTER && !Arrays.asList(keys).contains(given.key()))
        .toList();
  }

  /** Refuses any other condition, since ignoring it would match more than was meant. */
  void allow(Keyword... keys) {
    for (KeyValue other : conditionsBut(keys)) {
      if (verb != Verb.SHOW || other.key() != Keyword.FORMAT) {
        throw new SyntaxException(
            SyntaxException.quote(other.name())
                + " is not a condition here; use "
                + Arrays.stream(keys)
                    .map(key -> key.heading.replace(" ", ""))
                    .collect(Collectors.joining(", "))
                + (verb == Verb.MODIFY ? ", and put settings after 'set'" : ""));
      }
    }
  }

  private static String unquoted(String value) {
    return value.replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
  }

  private static Verb verb(String word) {
    List<String> found =
        Stream.of("add create modify update delete remove show list load dump".split(" ", -1))
            .filter(known -> known.startsWith(word.toLowerCase(Locale.ROOT)))
            .toList();
    if (found.size() != 1) {
      throw new SyntaxException(
          SyntaxException.quote(word)
              + " is not a command; use add, modify, delete, show, load or dump");
    }
    return switch (found.getFirst()) {
      case "add", "create" -> Verb.ADD;
      case "modify", "update" -> Verb.MODIFY;
      case "delete", "remove" -> Verb.DELETE;
      case "show", "list" -> Verb.SHOW;
      case "load" -> Verb.LOAD;
      default -> Verb.DUMP;
    };
  }

  private static Entity entity(String word) {
    String lower =
        word.toLowerCase(Locale.ROOT)
            .replaceFirst("^acct$", "account")
            .replaceFirst("^txn$", "transaction");
    List<Entity> found =
        Arrays.stream(Entity.values())
            .filter(known -> (known.word() + "s").startsWith(lower))
            .toList();
    if (found.size() != 1) {
      throw new SyntaxException(
          SyntaxException.quote(word)
              + " is not an entity; use account, association, cluster, coordinator, event, qos, transaction or user");
    }
    return found.getFirst();
  }
}
