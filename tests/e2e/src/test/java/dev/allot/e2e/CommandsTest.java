package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnSharedCluster
class CommandsTest {
  private static final String SCRIPT =
      """
      #!/bin/sh
      #SBATCH --job-name=same --account=physics
      #SBATCH -N 2 --ntasks-per-node=1
      #SBATCH --mem=64M
      #SBATCH -t 1:30:00
      #SBATCH -o %x-%j.txt
      echo "$SLURM_JOB_NAME on $SLURM_JOB_NUM_NODES nodes"
      exit 7
      """;

  private final Up cluster = Up.shared();
  @TempDir Path work;

  @BeforeEach
  void writeTheScript() throws IOException {
    Files.writeString(work.resolve("job.sh"), SCRIPT);
    Files.writeString(work.resolve("job.json"), JsonFormat.printer().print(request()));
  }

  @Test
  void sbatchHttpAndGrpcGiveTheSameJob() throws Exception {
    String json = Files.readString(work.resolve("job.json"));

    assertSameJobs(
        cluster.shell(work, "sbatch --parsable job.sh"),
        idIn(cluster.admin.http("POST", "/v1/jobs", json).body()),
        cluster.admin.submit(request()));
  }

  @Test
  @Tag("tools")
  void soDoCurlAndGrpcurl() throws Exception {
    String header = "-H \"Authorization: Bearer $ALLOT_TOKEN\" ";

    assertSameJobs(
        cluster.shell(work, "sbatch --parsable job.sh"),
        idIn(cluster.shell(work, "curl -sf " + header + "-d @job.json $ALLOT_URL/v1/jobs")),
        idIn(
            cluster.shell(
                work,
                "grpcurl -plaintext "
                    + header
                    + "-d @ $ALLOT_GRPC allot.v1.JobService/SubmitJob < job.json")));
    assertThat(
            cluster.shell(
                work, "grpcurl -plaintext " + header + "$ALLOT_GRPC grpc.health.v1.Health/Check"))
        .contains("SERVING");
  }

  @Test
  void aJobIsQueuedCancelledAndAccountedBySlurmsNames() throws Exception {
    String id = cluster.shell(work, "sbatch --parsable --hold job.sh");

    assertThat(cluster.shell(work, "squeue -h -j " + id + " -o '%j %T %r'"))
        .isEqualTo("same PENDING JobHeldUser");
    cluster.shell(work, "scancel " + id);
    assertThat(cluster.shell(work, "sacct -n -P -X -j " + id + " -o JobName,Account,State"))
        .startsWith("same|physics|CANCELLED");
  }

  @Test
  void squeueKeepsOnlyTheLinesOfAnArrayThatItUnfolds() throws Exception {
    String id = cluster.shell(work, "sbatch --parsable --hold --array=1-300000 job.sh");

    String last =
        cluster.shell(
            work,
            "JDK_JAVA_OPTIONS='-Xmx64m -XX:+ExitOnOutOfMemoryError' squeue -r -h -o %K -j "
                + id
                + " 2>&1 | tail -1");

    cluster.shell(work, "scancel " + id);
    assertThat(last).isEqualTo("300000");
  }

  @Test
  void allotFollowsAJobAndExitsAsItDid() throws Exception {
    String id = idIn(cluster.shell(work, "allot submit --json job.sh"));

    assertThat(cluster.shell(work, "allot logs -f " + id)).isEqualTo("same on 2 nodes");
    assertThat(cluster.shell(work, "allot wait " + id + " >/dev/null 2>&1 || echo $?"))
        .isEqualTo("7");
    assertThat(cluster.shell(work, "allot nodes")).contains("n1", "n4");
  }

  @ParameterizedTest
  @CsvSource({"unset LANG LC_CTYPE LC_ALL,unset", "export LC_ALL=C,C"})
  void textPassesWholeUnderAnAsciiLocaleWhichTheJobKeeps(String setting, String locale)
      throws Exception {
    // In a file, because this JVM's own locale would encode a command line.
    Files.writeString(
        work.resolve("user.sh"),
        """
        mkdir 'año 1' && cd 'año 1'
        printf '#!/bin/sh\\necho $SLURM_JOB_NAME $1 $WORD ${LC_ALL-unset}' > é.sh
        WORD=日本 sbatch -Q -W -o ü.out é.sh ß
        cat ü.out
        """);

    assertThat(cluster.shell(work, setting + "; . ./user.sh")).isEqualTo("é.sh ß 日本 " + locale);
  }

  @Test
  void aJobInheritsExportedFunctions() throws Exception {
    Files.writeString(work.resolve("job.sh"), "#!/bin/bash\nmodule load gcc\n");

    cluster.shell(
        work, "bash -c 'module() { echo \"$@\"; }; export -f module; sbatch -W -o out job.sh'");

    assertThat(work.resolve("out")).hasContent("load gcc");
  }

  @Test
  void theLauncherKnowsTheHelpOfUp() throws Exception {
    assertThat(cluster.shell(work, "allot help up")).contains("--demo");
  }

  private SubmitJobRequest.Builder request() {
    return SubmitJobRequest.newBuilder().setScript(SCRIPT).setWorkDir(work.toString());
  }

  private static String idIn(String json) {
    return JsonParser.parseString(json).getAsJsonObject().get("id").getAsString();
  }

  private void assertSameJobs(String... ids) {
    for (String id : ids) {
      Job job = cluster.admin.awaitEnd(id);
      assertThat(job)
          .extracting(
              Job::getName, Job::getAccount, Job::getTimeLimit, Job::getExitCode, Job::getResources)
          .containsExactly(
              "same",
              "physics",
              Durations.fromMinutes(90),
              7,
              ResourceRequest.newBuilder()
                  .setNodes(2)
                  .setTasksPerNode(1)
                  .setMemoryPerNodeMib(64)
                  .build());
      assertThat(work.resolve("same-" + id + ".txt")).hasContent("same on 2 nodes");
    }
  }
}
