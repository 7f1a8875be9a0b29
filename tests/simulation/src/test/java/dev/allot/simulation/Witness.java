package dev.allot.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunId;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Knows what clients were told and what really ran, and checks each event as it happens. */
final class Witness {
  /** One run of a script, by the true time. */
  static final class Script {
    long startMillis;
    long millis;
    EndCause cause = EndCause.END_CAUSE_UNSPECIFIED;
  }

  final Map<String, Long> acknowledged = new TreeMap<>();
  final Map<RunId, Script> scripts = new LinkedHashMap<>();
  final Set<RunId> bereft = new HashSet<>();
  long highestAcknowledged;
  private final World world;
  private final SchedulerTables tables;
  private final Set<Long> running = new HashSet<>();
  private long checkedCommits;

  Witness(World world, SchedulerTables tables) {
    this.world = world;
    this.tables = tables;
  }

  void told(String requestId, long id) {
    assertThat(acknowledged.computeIfAbsent(requestId, _ -> id))
        .as("a request gives one job")
        .isEqualTo(id);
    highestAcknowledged = Math.max(highestAcknowledged, id);
  }

  void started(RunId id) {
    Script script = new Script();
    script.startMillis = world.now;
    assertThat(scripts.put(id, script)).as("no attempt starts twice").isNull();
    assertThat(running.add(id.getJob())).as("no job runs beside itself").isTrue();
    Job job = tables.job(id.getJob());
    assertThat(job).as("only a stored job runs").isNotNull();
    for (Dependencies.Term parent : job.dependencies().terms()) {
      assertThat(tables.job(parent.jobId()).state().hasEnded())
          .as("no job starts before its parent ends")
          .isTrue();
    }
  }

  void ended(RunId id, EndCause cause) {
    Script script = scripts.get(id);
    script.millis = world.now - script.startMillis;
    script.cause = cause;
    running.remove(id.getJob());
  }

  void lostANode(RunId id) {
    bereft.add(id);
  }

  /** Only a commit can change the outcome, so other steps cost nothing. */
  void checkStorage() {
    if (checkedCommits != tables.writes()) {
      checkedCommits = tables.writes();
      acknowledged.forEach(
          (requestId, id) -> {
            Job job = tables.job(id);
            if (job == null || !job.spec().payload().requestId().equals(requestId)) {
              throw new AssertionError("the acknowledged job " + id + " is lost");
            }
          });
    }
  }
}
