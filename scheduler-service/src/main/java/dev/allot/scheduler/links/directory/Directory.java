package dev.allot.scheduler.links.directory;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The site's users and groups. A method that cannot get a whole answer throws UNAVAILABLE, and
 * never gives a part of one.
 */
public interface Directory {
  /** A user, with an id that outlasts a change of name. */
  record Person(String id, String name) {}

  /**
   * The members of the groups that are named, and of those whose names match. A group that does not
   * exist is left out.
   */
  Map<String, Set<Person>> members(Set<String> groups, Optional<Pattern> matching);

  /** Those of the names that are users'. */
  Set<String> known(Set<String> names);

  /** Whether the id of a user who has gone may be given to another. */
  boolean reusesIds();
}
