package dev.allot.slurm.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.ArrayTask;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.HostList;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchTest {
  private static final Job JOB =
      Job.newBuilder()
          .setId("60")
          .setName("nm")
          .setOwner("alice")
          .addAllocation(NodeShare.newBuilder().setNode("n1"))
          .build();

  @Test
  void expandsFilePatterns() {
    assertThat(FilePattern.expand("%x_%u_%N_%j_%J_%A_%a_%t_%n_%s_%6j_%%_%q%", JOB))
        .isEqualTo("nm_alice_n1_60_60_60_4294967294_0_0_batch_000060_%_%q%");
    assertThat(FilePattern.expand("a\\%j-%j", JOB)).isEqualTo("a%j-%j");
    assertThat(FilePattern.expand("none", JOB)).isEqualTo("/dev/null");
    assertThat(FilePattern.expand("%x.out", JOB.toBuilder().setName("../$1").build()))
        .isEqualTo(".._$1.out");
    assertThat(FilePattern.expand("%x/out", JOB.toBuilder().setName("..").build()))
        .isEqualTo("__/out");
  }

  @Test
  void givenSlurmsAllocationTheVariablesAreSlurms() throws IOException {
    for (JsonObject recorded : Recorded.cases("env")) {
      Map<String, String> expected = Recorded.map(recorded.get("env"));
      SubmitJobRequest request =
          Recorded.submit("#!/bin/sh", recorded.get("argv"), Map.of()).request();
      Launch launch =
          Launch.newBuilder()
              .setJob(allocated(request, expected))
              .setInvocation(
                  Invocation.newBuilder().setSubmitDir("$DIR/work").setSubmitHost("localhost"))
              .build();
      Map<String, String> actual = JobEnvironment.of(launch, expected.get("HOSTNAME"));
      assertThat(actual.keySet())
          .filteredOn(name -> name.startsWith("SLURM"))
          .allMatch(JobEnvironment::isJobVariable);
      // A request does not tell --gres from --gpus-per-node, for which alone Slurm sets this.
      actual.remove("SLURM_GPUS_PER_NODE");
      // The recorded version of Slurm did not have this one yet.
      String perTask =
          Stream.of(
                  Map.entry("SLURM_CPUS_PER_TASK", "cpu="),
                  Map.entry("SLURM_GPUS_PER_TASK", "gres/gpu="))
              .filter(part -> expected.containsKey(part.getKey()))
              .map(part -> part.getValue() + expected.get(part.getKey()))
              .collect(Collectors.joining(","));
      assertThat(actual.remove("SLURM_TRES_PER_TASK"))
          .isEqualTo(perTask.isEmpty() ? null : perTask);
      expected.put("SLURM_CLUSTER_NAME", ThisCluster.NAME);
      expected
          .keySet()
          .removeAll(
              Set.of(
                  "FOO",
                  "BAR",
                  "NEW",
                  "USER",
                  "TMPDIR",
                  "SLURM_JOB_UID",
                  "SLURM_JOB_GID",
                  "SLURM_TASK_PID",
                  "SLURM_EXPORT_ENV",
                  "SLURM_GET_USER_ENV"));
      assertThat(actual).as("%s", recorded.get("argv")).isEqualTo(expected);
    }
  }

  @Test
  void aTaskKnowsItsArray() {
    Job task =
        JOB.toBuilder()
            .setTask(
                ArrayTask.newBuilder()
                    .setArrayId("11")
                    .setIndex(3)
                    .setCount(3)
                    .setFirst(1)
                    .setLast(5)
                    .setStep(2))
            .setReservation("course")
            .setDependency("afterok:9")
            .setResources(ResourceRequest.newBuilder().putLicences("matlab", 2))
            .build();
    assertThat(FilePattern.expand("%A_%a_%3a_%j", task)).isEqualTo("11_3_003_60");
    assertThat(JobEnvironment.of(Launch.newBuilder().setJob(task).build(), "n1"))
        .containsAllEntriesOf(
            Map.of(
                "SLURM_ARRAY_JOB_ID",
                "11",
                "SLURM_ARRAY_TASK_ID",
                "3",
                "SLURM_ARRAY_TASK_COUNT",
                "3",
                "SLURM_ARRAY_TASK_MIN",
                "1",
                "SLURM_ARRAY_TASK_MAX",
                "5",
                "SLURM_ARRAY_TASK_STEP",
                "2",
                "SLURM_JOB_RESERVATION",
                "course",
                "SLURM_JOB_DEPENDENCY",
                "afterok:9",
                "SLURM_JOB_LICENSES",
                "matlab:2"));
  }

  @Test
  void countsRestarts() {
    assertThat(
            JobEnvironment.of(
                Launch.newBuilder().setJob(JOB.toBuilder().setAttempt(3)).build(), "n1"))
        .containsEntry("SLURM_RESTART_COUNT", "2");
  }

  static Job allocated(SubmitJobRequest request, Map<String, String> seen) {
    Job.Builder job =
        JOB.toBuilder()
            .clearAllocation()
            .setId(seen.get("SLURM_JOB_ID"))
            .setName(request.getName())
            .setAccount("physics")
            .setQos("normal")
            .setPartition("batch")
            .setResources(request.getResources());
    Iterator<String> nodes = HostList.expand(seen.get("SLURM_NODELIST")).iterator();
    for (String run : seen.get("SLURM_JOB_CPUS_PER_NODE").split(",", -1)) {
      String[] numbers = run.split("\\D+", 0);
      int cpus = Integer.parseInt(numbers[0]);
      for (int i = 0; i < (numbers.length == 1 ? 1 : Integer.parseInt(numbers[1])); i++) {
        job.addAllocationBuilder()
            .setNode(nodes.next())
            .setTasks(cpus / Math.max(1, request.getResources().getCpusPerTask()))
            .setResources(Quantities.newBuilder().setCpus(cpus).setMemoryMib(cpus * 1000L))
            .addAllGpuIndices(
                IntStream.range(0, Integer.parseInt(seen.getOrDefault("SLURM_GPUS_ON_NODE", "0")))
                    .boxed()
                    .toList());
      }
    }
    return job.build();
  }
}
