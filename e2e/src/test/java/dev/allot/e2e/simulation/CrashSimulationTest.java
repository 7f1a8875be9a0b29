package dev.allot.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.ledger.LedgerEntry;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.engine.Actor;
import dev.allot.engine.Event;
import dev.allot.engine.jobs.ArrayProgress;
import dev.allot.engine.jobs.Dependencies;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.resources.Constraints;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.messages.ArrayMessages;
import dev.allot.scheduler.messages.DependencyMessages;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the real cores of the scheduler, the lease, the node service, the agent and the ledger on
 * one thread from one seed. Processes are killed and frozen, leases hang, streams break or arrive
 * late, nodes lose power, and commits fail or lose their answers. Then the faults stop, and all
 * work must finish.
 *
 * <p>{@code -Dallot.seeds=N} runs more seeds.
 */
class CrashSimulationTest {
  private static final int JOBS = 40;
  private static final Content SCRIPT = Content.of(ByteString.copyFromUtf8("#!/bin/sh\n"));
  private static final Content INVOCATION = Content.of(ByteString.EMPTY);
  private static final Logger QUIET = Logger.getLogger("dev.allot");

  @BeforeAll
  static void expectWarnings() {
    QUIET.setLevel(Level.SEVERE);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("allot.seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyAcknowledgedJobRunsOnceAndIsChargedOnce(int seed) {
    Map<String, Long> acknowledged = new TreeMap<>();
    SimulatedCluster cluster = play(seed, acknowledged);

    List<Job> jobs = cluster.tables.jobs();
    assertThat(jobs).filteredOn(job -> job.task() == null).hasSize(JOBS);
    for (Job job : jobs) {
      if (job.task() == null) {
        assertThat(acknowledged).containsEntry(job.spec().payload().requestId(), job.id());
      }
      checkParents(job, cluster);
      if (job.array() != null) {
        checkArray(job, jobs);
        continue;
      }
      List<EndCause> ends =
          cluster.everRun.values().stream()
              .filter(run -> run.getId().getJob() == job.id())
              .filter(
                  run ->
                      run.getEnd().getCause() != EndCause.END_CAUSE_STOPPED
                          || !cluster.bereft.contains(run.getId()))
              .map(run -> run.getEnd().getCause())
              .filter(cause -> cause != EndCause.END_CAUSE_NODE_DIED)
              .toList();
      if (job.spec().qos().equals("low")) {
        // Each earlier run may have been preempted.
        assertThat(job.state())
            .isEqualTo(job.cancelledBy().isEmpty() ? JobState.COMPLETED : JobState.CANCELLED);
        assertThat(ends).doesNotContain(EndCause.END_CAUSE_UNSPECIFIED);
      } else if (job.cancelledBy().isEmpty()) {
        assertThat(job.state()).as("%s", job).isEqualTo(JobState.COMPLETED);
        assertThat(ends).containsExactly(EndCause.END_CAUSE_EXITED);
      } else {
        assertThat(job.state()).isEqualTo(JobState.CANCELLED);
        assertThat(ends).hasSizeLessThan(2).doesNotContain(EndCause.END_CAUSE_UNSPECIFIED);
      }
    }
    assertThat(chargedMillis(cluster)).isEqualTo(reallyRunMillis(cluster));
  }

  @Test
  void aSeedGivesTheSameHistoryAgain() {
    assertThat(play(1, new TreeMap<>()).ledgerRows).isEqualTo(play(1, new TreeMap<>()).ledgerRows);
  }

  private static SimulatedCluster play(int seed, Map<String, Long> acknowledged) {
    World world = new World(seed);
    SimulatedCluster cluster = new SimulatedCluster(world);
    for (int i = 0; i < JOBS; i++) {
      String requestId = "request-" + i;
      Event.Submission submission = submission(requestId, world.random);
      cluster.insistAfter(
          world.random.nextInt(120_000),
          () ->
              new Command.Submit(List.of(newJob(submission, acknowledged.values(), world.random))),
          done -> {
            long id = done.jobs().getFirst().id();
            acknowledged.put(requestId, id);
            if (world.random.nextInt(6) == 0) {
              Event cancel = new Event.Control(id, new Actor("ada", false), Event.Verb.CANCEL);
              cluster.insistAfter(
                  world.random.nextInt(30_000), () -> new Command.Apply(cancel), _ -> {});
            }
          });
    }
    world.runFor(200_000);
    world.faulty = false;
    world.runFor(500_000);
    return cluster;
  }

  private static Event.Submission submission(String requestId, Random random) {
    Request request =
        new Request(
            random.nextInt(4) == 0 ? 2 : 1,
            0,
            0,
            0,
            random.nextInt(1, 3),
            Request.Memory.UNSTATED,
            Request.Gpus.NONE,
            false,
            Resources.NONE,
            Constraints.NONE);
    JobSpec spec =
        JobSpec.of("ada", request)
            .edit()
            .limitSeconds(60)
            .qos(List.of("low", "normal", "high").get(random.nextInt(3)))
            .payload(
                new JobSpec.Payload(
                    requestId,
                    SCRIPT.hash(),
                    INVOCATION.hash(),
                    new Paths("", "", ""),
                    "",
                    JobSpec.Source.NONE))
            .done();
    ArrayProgress array = random.nextInt(8) == 0 ? ArrayMessages.read("array", "0-2%2") : null;
    return new Event.Submission(spec, false, Dependencies.NONE, array, false);
  }

  /** Some jobs wait for one that has been acknowledged, and that may have ended long ago. */
  private static Command.NewJob newJob(
      Event.Submission asked, Collection<Long> earlier, Random random) {
    String dependency =
        earlier.isEmpty() || random.nextInt(4) > 0
            ? ""
            : "afterany:" + List.copyOf(earlier).get(random.nextInt(earlier.size()));
    return new Command.NewJob(
        new Event.Submission(
            asked.spec(),
            false,
            DependencyMessages.read("dependency", dependency, false),
            asked.array(),
            false),
        List.of(SCRIPT, INVOCATION));
  }

  private static void checkArray(Job array, List<Job> jobs) {
    assertThat(array.state()).isIn(JobState.COMPLETED, JobState.CANCELLED);
    assertThat(jobs)
        .filteredOn(job -> job.task() != null && job.arrayId() == array.id())
        .extracting(job -> job.task().index())
        .as("each task is one job, or was dropped")
        .containsExactlyInAnyOrderElementsOf(
            array.array().all().minus(array.array().dropped()).toBits().stream().boxed().toList());
  }

  private static void checkParents(Job job, SimulatedCluster cluster) {
    if (job.run() != null && !job.dependencies().terms().isEmpty()) {
      Job parent =
          cluster
              .tables
              .findById(List.of(job.dependencies().terms().getFirst().jobId()))
              .getFirst();
      assertThat(job.run().startMillis())
          .as("no job starts before its parent ends")
          .isGreaterThanOrEqualTo(parent.ending().millis());
    }
  }

  private static Map<Long, Long> chargedMillis(SimulatedCluster cluster) {
    return cluster.ledgerRows.values().stream()
        .collect(
            Collectors.toMap(
                LedgerEntry::job,
                row -> row.sign() * (row.toMillis() - row.fromMillis()),
                Long::sum));
  }

  private static Map<Long, Long> reallyRunMillis(SimulatedCluster cluster) {
    return cluster.everRun.values().stream()
        .collect(
            Collectors.toMap(
                run -> run.getId().getJob(),
                run ->
                    Durations.toMillis(
                        Timestamps.between(run.getStart().getTime(), run.getEnd().getTime())),
                Long::sum));
  }
}
