package dev.allot.slurm.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.NodeActivity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EfficiencyTest {
  /** An hour on 8 CPUs and 16 GiB, with a limit of a day. */
  private static Job.Builder job(JobState state, long cpuHours, long peakMib) {
    Job.Builder job = Job.newBuilder().setId("7").setOwner("ada").setState(state).setExitCode(0);
    job.addAllocationBuilder().setNode("n1").getResourcesBuilder().setCpus(8).setMemoryMib(16_384);
    job.getRunTimeBuilder().setSeconds(3600);
    job.getTimeLimitBuilder().setSeconds(86_400);
    job.getConsumptionBuilder()
        .setPeakMemoryBytes(peakMib << 20)
        .getUserCpuTimeBuilder()
        .setSeconds(3600 * cpuHours);
    return job;
  }

  @Test
  void aWastefulJobIsToldWhatWouldHaveBeenEnough() {
    assertThat(new JobEfficiency(job(JobState.JOB_STATE_COMPLETED, 1, 2048).build()).report())
        .containsSubsequence(
            "CPU Utilized: 01:00:00",
            "CPU Efficiency: 12.50% of 08:00:00 core-walltime",
            "Memory Utilized: 2.00 GB",
            "Memory Efficiency: 12.50% of 16.00 GB",
            "Next time: --mem=2560M would have been enough.",
            "Next time: It kept 1.0 of 8 CPUs busy. Ask for 2, or check that it runs in parallel.",
            "Next time: --time=01:15:00 would have been enough, and shorter jobs start sooner.");
  }

  @Test
  void aJobThatFitsOrFailedGetsNoAdvice() {
    Job.Builder fitting = job(JobState.JOB_STATE_COMPLETED, 7, 12_000);
    fitting.getTimeLimitBuilder().setSeconds(5400);

    assertThat(new JobEfficiency(fitting.build()).advice()).isEmpty();
    assertThat(new JobEfficiency(job(JobState.JOB_STATE_FAILED, 0, 1).build()).advice()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"JOB_STATE_OUT_OF_MEMORY", "JOB_STATE_COMPLETED"})
  void aKillForMemoryIsToldWhateverTheState(JobState state) {
    Job.Builder job = job(state, 1, 16_384);
    job.getConsumptionBuilder().setMemoryKills(1);

    assertThat(new JobEfficiency(job.build()).advice())
        .containsExactly("Something of it was killed for memory. Try --mem=32G.");
  }

  @Test
  void aRunningJobHasNoFiguresYet() {
    assertThat(
            new JobEfficiency(job(JobState.JOB_STATE_RUNNING, 1, 1).clearConsumption().build())
                .report())
        .endsWith("Efficiency is known once the job has ended.");
  }

  @Test
  void aGpuThatSatIdleIsNamed() {
    Job job = job(JobState.JOB_STATE_FAILED, 1, 1).build();
    NodeActivity.Builder node = NodeActivity.newBuilder().setNode("g1");
    for (int minute = 1; minute <= 4; minute++) {
      ActivitySample.Builder point = node.addSeriesBuilder();
      point.getTimeBuilder().setSeconds(job.getStartTime().getSeconds() + 60L * minute);
      point
          .addGpusBuilder()
          .setIndex(0)
          .setLoad(minute == 1 ? 0.2f : 1)
          .setMemoryBytes((long) minute << 30);
      point.addGpusBuilder().setIndex(3);
    }

    assertThat(
            new JobEfficiency(job, GpuUse.of(job, Activity.newBuilder().addNodes(node).build()))
                .report())
        .endsWith(
            "GPU Efficiency: 40.00% of 2 GPUs",
            "GPU Memory Utilized: 4.00 GB on the fullest",
            "Next time: GPU 3 on g1 sat idle. Ask for 1, or check that the program uses them all.");
  }
}
