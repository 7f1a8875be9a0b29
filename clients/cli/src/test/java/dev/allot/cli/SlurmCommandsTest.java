package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.FakeCluster.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SlurmCommandsTest {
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

  private static final String JOB =
      "{'id': '7', 'state': 'JOB_STATE_PENDING', 'fromALaterRelease': 1}";

  @Test
  void sbatchSendsTheScriptWithItsSurroundings() throws IOException {
    Files.writeString(
        directory.resolve("job.sh"),
        "\uFEFF#!/bin/sh\r\n#SBATCH -c 2 -t 5 --mail-type=END\r\necho é\r\n");
    cluster.environment.putAll(Map.of("SBATCH_PARTITION", "long", "COLOUR", "red"));
    cluster.answer(
        "{'id': '7', 'warnings': ['line 2: --mail-type has no effect: no mail is sent']}");
    assertThat(cluster.run("sbatch -c4 job.sh -x y"))
        .isEqualTo(
            new Result(
                0,
                "Submitted batch job 7\n",
                "sbatch: warning: line 2: --mail-type has no effect: no mail is sent\n"));
    SubmitJobRequest sent = cluster.requests.getFirst().submission();
    assertThat(sent.getScript()).startsWith("#!").endsWith("\necho é\n");
    assertThat(sent.getResources().getCpusPerTask()).isEqualTo(4);
    assertThat(sent.getPartition()).isEqualTo("long");
    assertThat(sent.getWorkDir()).isEqualTo(directory.toString());
    assertThat(sent.getArgsList()).containsExactly("-x", "y");
    assertThat(sent.getEnvironmentMap())
        .containsEntry("COLOUR", "red")
        .doesNotContainKey("ALLOT_TOKEN");
  }

  @Test
  void aLostAnswerIsAskedForAgainUnderTheSameRequestId() throws IOException {
    cluster.hangUp().refuse(503, "No leader.").breakAfter("{\"id").answer(JOB);
    assertThat(cluster.run("sbatch --parsable", "#!/bin/sh\n".getBytes(UTF_8)).out())
        .isEqualTo("7\n");
    assertThat(cluster.requests).hasSize(4).containsOnly(cluster.requests.getFirst());
    assertThat(cluster.requests.getFirst().submission().getRequestId()).isNotEmpty();
  }

  @Test
  void givingUpSaysThatTheJobMayExist() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    Result result = cluster.hangUp().run("sbatch --wrap true");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("submission failed", "may have been queued");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sbatch --nosuch            | 255 | unrecognized option '--nosuch'
          sbatch -t 1h --wrap x      | 255 | Invalid --time specification
          sbatch missing.sh          | 1   | Unable to open file missing.sh
          sbatch .                   | 1   | Unable to open file .
          sbatch                     | 1   | Batch script is empty!
          sbatch -J \uFFFD --wrap x  | 1   | not UTF-8
          squeue -j abc              | 1   | Invalid job id: abc
          squeue --json=v0.0.1       | 1   | v0.0.1
          squeue --user=             | 1   | the list is empty
          scancel                    | 1   | No job identification provided
          scancel 1 abc              | 1   | Invalid job id abc
          scancel 34.x               | 1   | 34.x
          scancel -s NOPE 1          | 1   | unknown signal
          sacct -j abc               | 1   | Bad job/step specified: abc
          sacct -o nosuch            | 1   | Invalid field requested: "nosuch"
          sacct --completion         | 1   | not supported: --completion
          """)
  void badInputSendsNothing(String command, int status, String message) {
    Result result = cluster.run(command);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.err()).contains(message).hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void aScriptMustBeUtf8AndWithinItsSize() {
    assertThat(
            cluster.run("sbatch", "#!/bin/sh\n# é\n".getBytes(StandardCharsets.ISO_8859_1)).err())
        .contains("line 2", "UTF-8");
    assertThat(cluster.run("sbatch", new byte[(4 << 20) + 1]).err()).contains("4 MiB");
  }

  @Test
  void sbatchWaitsForTheExitCode() {
    cluster.answer(JOB).answer("{'id': '7', 'state': 'JOB_STATE_FAILED', 'exitCode': 5}");
    assertThat(cluster.run("sbatch -W --wrap x"))
        .isEqualTo(new Result(5, "Submitted batch job 7\n", ""));
  }

  @Test
  void squeueReadsEveryPage() {
    cluster
        .answer("{'jobs': [" + JOB + "], 'nextPageToken': 'a+b'}")
        .answer("{'jobs': [" + JOB.replace('7', '8') + "]}");
    assertThat(cluster.run("squeue --me -ho %i:%t -t pd").out()).isEqualTo("7:PD\n8:PD\n");
    assertThat(cluster.lines().getLast())
        .contains("pageToken=a%2Bb", "owners=alice", "states=JOB_STATE_PENDING");
  }

  @Test
  void oneUnknownJobIsAnErrorAndAnEndedOneIsNot() {
    assertThat(cluster.answer("{}").answer("{}").run("squeue -j 9"))
        .isEqualTo(new Result(1, "", "slurm_load_jobs error: Invalid job id specified\n"));
    assertThat(cluster.answer("{}").answer("{'jobs': [" + JOB + "]}").run("squeue -h -j 7"))
        .isEqualTo(new Result(0, "", ""));
  }

  @Test
  void anOutageIsNeverAnEmptyList() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    assertThat(cluster.refuse(503, "No leader.").run("sacct -X"))
        .isEqualTo(new Result(1, "", "sacct: error: No leader.\n"));
  }

  @Test
  void manyIdsGoInSeveralRequests() {
    String ids =
        IntStream.rangeClosed(1, 250).mapToObj(Integer::toString).collect(Collectors.joining(","));
    assertThat(
            cluster
                .answer("{'jobs': [" + JOB + "]}")
                .answer("{}")
                .run("sacct -nPX -o jobid -j " + ids)
                .out())
        .isEqualTo("7\n");
    assertThat(cluster.lines().getLast())
        .contains("ids=201&", "ids=250&")
        .doesNotContain("ids=200&");
  }

  @Test
  void scancelAnswersAsSlurmDoes() {
    assertThat(cluster.refuse(404, "none").run("scancel 9")).isEqualTo(new Result(0, "", ""));
    assertThat(cluster.refuse(403, "no").answer(JOB).run("scancel 35 7 --clusters=all"))
        .isEqualTo(
            new Result(
                210,
                "",
                "scancel: error: Kill job error on job id 35: Access/permission denied\n"));
    assertThat(cluster.lines().getLast()).isEqualTo("POST /v1/jobs/7:cancel");
    assertThat(cluster.answer(404, "<html>").run("scancel 9").status()).isEqualTo(1);
  }

  @Test
  void scancelTakesWaitingJobsFirstAndPassesOverOtherUsers() {
    cluster
        .answer(
            """
            {'jobs': [{'id': '1', 'owner': 'alice', 'state': 'JOB_STATE_RUNNING'}, {'id': '2', 'owner': 'bob', 'state': 'JOB_STATE_PENDING'},
             {'id': '3', 'owner': 'bob', 'state': 'JOB_STATE_PENDING'}, {'id': '4', 'owner': 'alice', 'state': 'JOB_STATE_PENDING'}]}\
            """)
        .refuse(403, "no")
        .answer(JOB)
        .answer(JOB);
    assertThat(cluster.run("scancel --name x -t PD,R")).isEqualTo(new Result(0, "", ""));
    assertThat(cluster.lines())
        .endsWith("POST /v1/jobs/2:cancel", "POST /v1/jobs/4:cancel", "POST /v1/jobs/1:cancel");
  }

  @Test
  void aFilterThatMatchesNothingCancelsNothing() {
    assertThat(cluster.run("scancel -t STOPPED").status()).isZero();
    assertThat(cluster.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"squeue, %s, 0", "sacct, relative, 0", "sacct, standard, 0", "squeue, iso, 1"})
  void onlyATimeFormatThatIsNoneDrawsAnError(String command, String format, int errors) {
    cluster.environment.put("SLURM_TIME_FORMAT", format);
    Result result = cluster.answer("{}").run(command);
    assertThat(result.status()).isZero();
    assertThat(result.err().lines())
        .hasSize(errors)
        .allMatch(line -> line.contains("SLURM_TIME_FORMAT"));
  }
}
