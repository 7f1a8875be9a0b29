package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobView;
import dev.allot.cli.FakeCluster.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ArrayCommandsTest {
  @TempDir Path directory;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(directory);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private static final String ARRAY =
      "{'id': '12', 'state': 'JOB_STATE_PENDING', 'array': {'waiting': '2-5', 'dropped': '6-7', 'throttle': 2}}";

  private static String task(int id, int index, String state) {
    return "{'id': '%d', 'state': 'JOB_STATE_%s', 'attempt': 1, 'task': {'arrayId': '12', 'index': %d}}"
        .formatted(id, state, index);
  }

  /** Task 2 started between the two pages. */
  private FakeCluster listed() {
    return cluster
        .answer("{'jobs': [" + ARRAY + "," + task(13, 1, "FAILED") + "], 'nextPageToken': 'p'}")
        .answer("{'jobs': [" + task(15, 2, "RUNNING") + "]}");
  }

  @Test
  void everyTaskIsListedExactlyOnce() {
    assertThat(listed().run("sacct -nPX -j 12 -o jobid,jobidraw,state").out())
        .isEqualTo(
            "12_1|13|FAILED\n12_2|15|RUNNING\n12_[3-5%2]|12|PENDING\n12_[6-7%2]|12|CANCELLED\n");
    assertThat(listed().run("squeue -ho %i/%A/%F/%K").out())
        .isEqualTo("12_[3-5%2]/12/12/3-5%2\n12_2/15/12/2\n");
    assertThat(listed().run("squeue -rho %i").out()).isEqualTo("12_3\n12_4\n12_5\n12_2\n");
  }

  @Test
  void eachWaitingTaskHasItsOwnPlannedStartAndAnOldForecastIsOwnedUpTo() {
    cluster.answer(
        """
        {'jobs': [{'id': '12', 'state': 'JOB_STATE_PENDING', 'array': {'waiting': '2-4'},
         'plannedStart': {'time': '2026-06-15T12:00:00Z', 'forecastTime': '2026-04-15T12:00:00Z',
          'tasks': [{'index': 2, 'time': '2026-06-15T12:00:00Z'},
                    {'index': 3, 'time': '2026-07-15T12:00:00Z'}]}}]}
        """);

    FakeCluster.Result result = cluster.run("squeue -rho %i/%7S");

    assertThat(result.out()).isEqualTo("12_2/2026-06\n12_3/2026-07\n12_4/N/A    \n");
    assertThat(result.err()).contains("planned starts are as of 2026-04");
    assertThat(cluster.requests.getLast().line()).contains("view=" + JobView.JOB_VIEW_BASIC_VALUE);
  }

  @Test
  void filtersApplyToTasksAndNotToTheirArray() {
    assertThat(listed().run("squeue -ho %i -t R").out()).isEqualTo("12_2\n");
    assertThat(listed().run("sacct -nPX -o jobid -s CA").out()).isEqualTo("12_[6-7%2]\n");
    assertThat(listed().run("sacct -nPX -o jobid -j 12_[1,4]").out()).isEqualTo("12_1\n12_4\n");
  }

  @Test
  void cancellingWaitingTasksSparesThoseThatRun() {
    assertThat(listed().answer(ARRAY).run("scancel -t PD 12").status()).isZero();
    assertThat(cluster.lines()).hasSize(3).endsWith("POST /v1/jobs/12_%5B3-5%5D:cancel");
  }

  @Test
  void filtersActInOneCall() {
    assertThat(cluster.answer("{}").run("scancel --me -q low").status()).isZero();
    assertThat(
            cluster
                .answer("{'count': 2, 'jobIds': ['3', '4']}")
                .run("allot hold -u bob --dry-run")
                .out())
        .isEqualTo("Would hold 2 jobs: 3,4\n");
    assertThat(cluster.lines()).containsOnly("POST /v1/jobs:batchControl");
    assertThat(cluster.requests.getFirst().body()).contains("CANCEL", "alice", "low");
    assertThat(cluster.requests.getLast().body()).contains("HOLD", "bob", "\"validateOnly\":true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cancel",
        "cancel 1 --me",
        "cancel 1 --dry-run",
        "cancel --me -p ,",
        "cancel --me --name=",
        "requeue"
      })
  void anUnclearChoiceActsOnNothing(String command) {
    assertThat(cluster.run("allot " + command).status()).isEqualTo(2);
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void anArrayEndsWithTheHighestExitCodeOfItsTasks() {
    String failed = task(20, 4, "FAILED").replace("'attempt'", "'exitCode': 3, 'attempt'");
    cluster
        .answer(
            "{'id': '12', 'state': 'JOB_STATE_FAILED', 'array': {'counts': [{'state': 'JOB_STATE_FAILED', 'tasks': 1}]}}")
        .answer("{'jobs': [" + failed + "]}");
    assertThat(cluster.run("allot wait 12"))
        .isEqualTo(new Result(3, "Job 12 is FAILED (array: 1 failed)\n", ""));
  }

  @Test
  void aDroppedTaskIsFoundThroughItsArray() {
    assertThat(
            cluster
                .answer("{'jobs': [" + ARRAY + "]}")
                .run("sacct -nPX -o jobid,state -j 12_7")
                .out())
        .isEqualTo("12_7|CANCELLED\n");
  }

  @Test
  void logsOfAnArrayAreThoseOfItsTasks() {
    cluster.answer(ARRAY);
    assertThat(listed().answer("a\n").answer("b\n").run("allot logs 12"))
        .isEqualTo(new Result(0, "a\nb\n", "allot: task 12_1:\nallot: task 12_2:\n"));
  }

  @Test
  void testOnlyQueuesNothing() {
    cluster.answer(
        "{'job': {'id': '59', 'plannedStart': {'time': '2026-12-25T10:55:51Z', 'partition': 'batch', 'allocation': [{'node': 'n6', 'resources': {'cpus': 1}}, {'node': 'n7', 'resources': {'cpus': 1}}]}}}");
    assertThat(cluster.run("sbatch", "#!/bin/sh\n#SBATCH --test-only -N 2\n".getBytes(UTF_8)).err())
        .matches(
            "sbatch: Job 59 to start at 2026-12-2\\dT\\d\\d:\\d\\d:51 using 2 processors on nodes n\\[6-7] in partition batch\n");
    assertThat(
            cluster
                .answer("{'job': {'message': 'Its nodes are down.'}}")
                .run("sbatch --test-only --wrap x"))
        .isEqualTo(
            new Result(
                1,
                "",
                "sbatch: error: the job would be accepted, but no start can be planned for it: Its nodes are down.\n"));
    assertThat(cluster.lines()).containsOnly("POST /v1/jobs:test");
  }
}
