package dev.allot.scheduler.followers.profiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.MeasuredUsage;
import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.platform.auth.Caller;
import dev.allot.scheduler.api.jobs.Submission;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.links.nodes.OrderEncoder;
import dev.allot.scheduler.mapping.StoredJobs;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfilingRunTest {
  @ParameterizedTest
  @CsvSource({"0, false", "2, true"})
  void onlyAProfilingRunHasItsCacheSwept(int scale, boolean swept) {
    Command.NewJob asked = read("-J mg -n 4 -N 2 --exclusive", scale);
    Job job =
        Job.submitted(1, asked.submission().spec(), Job.Hold.NONE, 0)
            .withState(JobState.RUNNING)
            .withNextAttempt(Run.placed("main", List.of(), 60, 0));
    Contents contents =
        hash ->
            asked.contents().stream()
                .filter(one -> one.hash().equals(hash))
                .findFirst()
                .orElseThrow()
                .data();

    ControlRequest order =
        new OrderEncoder(1, contents, _ -> Launch.getDefaultInstance())
            .encode(new Decisions.Put(job));

    assertThat(order.getPut().getLaunch().getSweepCache()).isEqualTo(swept);
  }

  @ParameterizedTest
  @CsvSource({
    "-J mg -n 4, 1, exclusive",
    "-J mg -N 3 --exclusive, 2, multiple",
    "-J mg -N 3 --exclusive, 3, or 8",
    "--exclusive, 1, --job-name",
    "-J mg --exclusive --array=1-2, 1, --array"
  })
  void aRunThatCouldTeachNothingIsRefused(String options, int scale, String named) {
    assertThatThrownBy(() -> read(options, scale)).hasMessageContaining(named);
  }

  @Test
  void aStoredJobKeepsItsProfileAndWhatWasMeasured() {
    Profile profile =
        new Profile(
            4, 1, List.of(new Profile.Scale(1, 1, 9.5, List.of(new Profile.Point(2, 0.5, 900)))));
    MeasuredUsage used =
        new MeasuredUsage(1, 2, 3, 0, List.of(new MeasuredUsage.CachePoint(2, 0.7, 800, 3)), null);
    Job job =
        Job.submitted(
                1, read("-J mg -n 4", 0).submission().spec().withProfile(profile), Job.Hold.NONE, 0)
            .withEnding(new JobEnd(5, Reason.NONE, 0, null, used, List.of()));

    assertThat(StoredJobs.decode(StoredJobs.encode(job))).isEqualTo(job);
  }

  private static Command.NewJob read(String options, int scale) {
    SubmitJobRequest request =
        SubmitJobRequest.newBuilder()
            .setScript("#!/bin/sh\n#SBATCH -t 1 " + options + "\ntrue\n")
            .setProfileScale(scale)
            .build();
    return Submission.read(request, new Caller("alice", Role.ROLE_USER, Instant.MAX), false, "")
        .job();
  }
}
