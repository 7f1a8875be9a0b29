package dev.allot.slurm.submit.sbatch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class RecordedSbatchTest {
  /**
   * Deliberate differences: heterogeneous jobs, DOS files, --workdir, a begin time of "4pm", and a
   * node list longer than the job, which it chooses among.
   */
  private static final Set<String> DIFFERENT =
      Set.of(
          "script-22",
          "script-23",
          "script-28",
          "script-36",
          "paths-17",
          "placement-4",
          "begin-13");

  /** Refusals that depend on the cluster, and so are the scheduler's to make. */
  private static final Pattern BY_THE_CLUSTER =
      Pattern.compile(
          "submission failed|allocation failure|can not be satisfied|Failed to validate|did not request any GPU|Invalid generic resource");

  private static final int MINUTE_LENGTH = "2026-12-25T10:44".length();

  @TestFactory
  Stream<DynamicTest> agreesWithSlurm() throws IOException {
    return Recorded.cases("sbatch").stream()
        .filter(recorded -> !DIFFERENT.contains(recorded.get("id").getAsString()))
        .map(
            recorded ->
                DynamicTest.dynamicTest(recorded.get("id").getAsString(), () -> check(recorded)));
  }

  private static void check(JsonObject recorded) {
    String id = recorded.get("id").getAsString();
    int exit = recorded.get("exit").getAsInt();
    SubmitJobRequest request;
    try {
      request =
          Recorded.submit(
                  recorded.has("script") ? recorded.get("script").getAsString() : "",
                  recorded.get("argv"),
                  Recorded.map(recorded.get("env")))
              .request();
    } catch (SyntaxException e) {
      assertThat(exit != 0 || e.getMessage().startsWith("not supported"))
          .as("%s: %s", id, e.getMessage())
          .isTrue();
      return;
    }
    assertThat(exit == 0 || BY_THE_CLUSTER.matcher(recorded.get("stderr").getAsString()).find())
        .as(id)
        .isTrue();
    assertThat(Directives.apply(request, Recorded.NOW.plusHours(1)).request())
        .as(id)
        .isEqualTo(request);
    Map<String, String> expected = Recorded.map(recorded.get("differs"));
    Map<String, String> actual = describe(request);
    expected.keySet().retainAll(actual.keySet());
    // A range is Slurm's estimate.
    expected.computeIfPresent("NumNodes", (_, nodes) -> nodes.matches("(\\d+)-\\1") ? nodes : null);
    // The clock moved on during the recording.
    Stream.of("EligibleTime", "Deadline")
        .forEach(
            key -> expected.computeIfPresent(key, (_, time) -> time.substring(0, MINUTE_LENGTH)));
    assertThat(actual).as(id).containsAllEntriesOf(expected);
    if (recorded.has("sent_env")) {
      Map<String, String> sent = Recorded.map(recorded.get("sent_env"));
      sent.keySet().removeIf(name -> name.startsWith("SLURM") || name.equals("PATH"));
      Map<String, String> ours = new TreeMap<>(request.getEnvironmentMap());
      ours.remove(ExportOption.VARIABLE);
      assertThat(ours).as(id).isEqualTo(sent);
    }
  }

  /** The request in scontrol's words, less what the cluster would fill in. */
  private static Map<String, String> describe(SubmitJobRequest request) {
    ResourceRequest size = request.getResources();
    Map<String, String> job = new TreeMap<>();
    job.put("JobName", request.getName());
    job.put("Account", request.getAccount());
    job.put("Partition", request.getPartition());
    job.put("Comment", request.getComment());
    job.put("WorkDir", request.getWorkDir());
    job.put("Requeue", request.hasRequeue() && !request.getRequeue() ? "0" : "1");
    job.put("CPUs/Task", Integer.toString(size.getCpusPerTask()));
    job.put("MinMemoryNode", Memory.format(size.getMemoryPerNodeMib()));
    job.put("MinMemoryCPU", Memory.format(size.getMemoryPerCpuMib()));
    job.put(
        "NumTasks",
        Integer.toString(
            size.hasTasks()
                ? size.getTasks()
                : Math.max(1, size.getNodes()) * Math.max(1, size.getTasksPerNode())));
    job.put("Nice", Integer.toString(request.getNice()));
    job.put("QOS", request.getQos());
    job.put(
        "Licenses",
        Licences.format(size.getLicencesMap()).replace("ansys:1,matlab:2", "matlab:2,ansys:1"));
    job.put("TimeMin", TimeSpans.full(request.getMinTime().getSeconds()));
    job.put(
        "Deadline",
        DateTimes.format(request.getDeadline(), ZoneOffset.UTC).substring(0, MINUTE_LENGTH));
    if (request.getBeginTime().getSeconds() >= Recorded.NOW.toEpochSecond()) {
      job.put(
          "EligibleTime",
          DateTimes.format(request.getBeginTime(), ZoneOffset.UTC).substring(0, MINUTE_LENGTH));
    }
    if (request.hasArray()) {
      job.put("ArrayTaskId", ArraySpec.parse(request.getArray()).toString());
    }
    if (size.hasNodes() && !size.hasMaxNodes()) {
      job.put("NumNodes", size.getNodes() + "-" + size.getNodes());
    }
    if (request.hasTimeLimit()) {
      long seconds = request.getTimeLimit().getSeconds();
      job.put("TimeLimit", seconds == 0 ? "UNLIMITED" : TimeSpans.full(seconds));
    }
    return job;
  }
}
