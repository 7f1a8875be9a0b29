package dev.allot.scheduler.links.directory;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.allot.platform.errors.ApiErrors;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The users and groups that this machine knows, from its files or from whatever its name service
 * asks.
 */
record UnixDirectory(List<String> getent) implements Directory {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int NAMES_PER_CALL = 500;

  /** The status with which getent says that some of the names are not there. */
  private static final int NOT_FOUND = 2;

  private static final int ID = 2;
  private static final int PRIMARY_GROUP = 3;
  private static final int MEMBERS = 3;
  private static final int FULL_NAME = 4;

  /** A user is also in their primary group, as far as the name service lists its users. */
  @Override
  public Map<String, Set<Person>> members(Set<String> groups, Optional<Pattern> matching) {
    List<List<String>> found = new ArrayList<>(named("group", groups));
    matching.ifPresent(
        pattern ->
            entries("group", List.of()).stream()
                .filter(group -> pattern.matcher(group.getFirst()).matches())
                .forEach(found::add));
    if (found.isEmpty()) {
      return Map.of();
    }
    Map<String, List<String>> users = new HashMap<>();
    entries("passwd", List.of()).forEach(user -> users.putIfAbsent(user.getFirst(), user));
    named(
            "passwd",
            found.stream()
                .flatMap(UnixDirectory::listed)
                .filter(name -> !users.containsKey(name))
                .collect(Collectors.toSet()))
        .forEach(user -> users.putIfAbsent(user.getFirst(), user));
    ListMultimap<String, List<String>> byPrimaryGroup =
        Multimaps.index(users.values(), user -> user.get(PRIMARY_GROUP));
    Map<String, Set<Person>> members = new HashMap<>();
    for (List<String> group : found) {
      Set<Person> people = members.computeIfAbsent(group.getFirst(), _ -> new HashSet<>());
      listed(group)
          .forEach(
              name ->
                  people.add(
                      users.containsKey(name)
                          ? person(users.get(name))
                          : new Person("name:" + name, name)));
      byPrimaryGroup.get(group.get(ID)).forEach(user -> people.add(person(user)));
    }
    return members;
  }

  @Override
  public Set<String> known(Set<String> names) {
    return named("passwd", names).stream().map(List::getFirst).collect(Collectors.toSet());
  }

  @Override
  public boolean reusesIds() {
    return true;
  }

  /** A uid may be given to someone else, so the full name must stay the same too. */
  private static Person person(List<String> user) {
    return new Person(
        "uid:" + user.get(ID) + ":" + Iterables.get(user, FULL_NAME, ""), user.getFirst());
  }

  private static Stream<String> listed(List<String> group) {
    return Splitter.on(',').omitEmptyStrings().splitToStream(group.get(MEMBERS));
  }

  private List<List<String>> named(String database, Set<String> names) {
    return Lists.partition(List.copyOf(names), NAMES_PER_CALL).stream()
        .flatMap(some -> entries(database, some).stream())
        .toList();
  }

  /** All of them, if no name is given. */
  private List<List<String>> entries(String database, List<String> names) {
    try {
      Process process =
          new ProcessBuilder(
                  Stream.of(getent, List.of("--", database), names).flatMap(List::stream).toList())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      var _ =
          process
              .onExit()
              .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
              .exceptionally(_ -> process.destroyForcibly());
      List<String> lines;
      try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
        lines = output.lines().toList();
      }
      int status = process.onExit().join().exitValue();
      if (status != 0 && (status != NOT_FOUND || names.isEmpty())) {
        throw new IOException("getent " + database + " ended with status " + status);
      }
      return lines.stream()
          .map(Splitter.on(':')::splitToList)
          .filter(fields -> fields.size() > MEMBERS)
          .toList();
    } catch (IOException | UncheckedIOException failure) {
      throw ApiErrors.unavailable(
          "The users and groups of the scheduler's machine cannot be read: "
              + failure.getMessage()
              + ".");
    }
  }
}
