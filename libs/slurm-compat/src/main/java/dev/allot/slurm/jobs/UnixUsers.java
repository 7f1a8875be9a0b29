package dev.allot.slurm.jobs;

import java.util.Optional;
import java.util.function.Function;

/** Looks up the Unix users of the machine on which a command runs. */
@FunctionalInterface
public interface UnixUsers {
  UnixUsers NONE = _ -> Optional.empty();

  /** A user and their primary group. */
  record Entry(String name, String uid, String group, String gid) {}

  /** By name or by number. Any thread may ask. */
  Optional<Entry> find(String user);

  default String part(String user, Function<Entry, String> part, String otherwise) {
    return find(user).map(part).orElse(otherwise);
  }
}
