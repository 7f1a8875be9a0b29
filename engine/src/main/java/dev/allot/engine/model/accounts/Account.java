package dev.allot.engine.model.accounts;

import java.util.Set;

/**
 * A project, or a group of projects.
 *
 * @param parent ignored for the root
 * @param awardOnly whether it has no shares between awards, and takes no jobs after the last
 */
public record Account(
    String name, String parent, Terms terms, boolean awardOnly, Set<String> coordinators) {
  public static final String ROOT = "root";

  /** The account of jobs that were admitted while there were no accounts. */
  public static final String NONE = "default";

  public static Account under(String parent, String name, Terms terms) {
    return new Account(name, parent, terms, false, Set.of());
  }
}
