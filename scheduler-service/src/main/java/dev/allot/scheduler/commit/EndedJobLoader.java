package dev.allot.scheduler.commit;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads the ended jobs that an event refers to, such as the job that a new dependency names. Ended
 * jobs are not kept in memory.
 */
public final class EndedJobLoader {
  private EndedJobLoader() {}

  /** The mentioned jobs that have ended, and the arrays of those that are tasks. */
  public static List<Job> of(
      List<Long> mentioned, JobTable active, Function<List<Long>, List<Job>> storage) {
    List<Job> named = read(mentioned.stream(), active, storage);
    Set<Long> found = named.stream().map(Job::id).collect(Collectors.toSet());
    Stream<Long> arrays =
        named.stream().map(Job::arrayId).filter(id -> id != 0 && !found.contains(id));
    return Stream.concat(named.stream(), read(arrays, active, storage).stream()).toList();
  }

  private static List<Job> read(
      Stream<Long> ids, JobTable active, Function<List<Long>, List<Job>> storage) {
    List<Long> absent = ids.filter(id -> active.get(id) == null).distinct().toList();
    return absent.isEmpty() ? List.of() : storage.apply(absent);
  }
}
