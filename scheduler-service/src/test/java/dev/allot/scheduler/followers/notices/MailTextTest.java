package dev.allot.scheduler.followers.notices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.slurm.values.MailEvent;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MailTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALL        | UNSPECIFIED | PENDING       |
          ALL        | PENDING     | RUNNING       | began
          ALL        | SUSPENDED   | RUNNING       |
          ALL        | RUNNING     | COMPLETING    |
          all        | COMPLETING  | PENDING       | was requeued
          END        | RUNNING     | COMPLETED     | ended: COMPLETED
          FAIL       | RUNNING     | COMPLETED     |
          FAIL       | RUNNING     | OUT_OF_MEMORY | ended: OUT_OF_MEMORY
          TIME_LIMIT | RUNNING     | FAILED        |
          TIME_LIMIT | RUNNING     | TIMEOUT       | ended: TIMEOUT
          NONE       | RUNNING     | FAILED        |
          """)
  void onlyWhatWasAskedForIsTold(String types, String former, String state, String told) {
    JobEvent event = JobEvent.newBuilder().setState(JobState.valueOf("JOB_STATE_" + state)).build();
    Job job = Job.newBuilder().setId("7").setName("fit").build();

    Optional<MailText> notice =
        MailText.of(
            event, JobState.valueOf("JOB_STATE_" + former), job, MailEvent.parse(types, _ -> {}));

    assertThat(notice.map(MailText::subject))
        .isEqualTo(Optional.ofNullable(told).map("Job 7 (fit) "::concat));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a@b.org\nBcc: c@d.org", "Ada <a@b.org>", "$USER@b.org", "", "a,b,c,d,e,f", "a@"})
  void onlyPlainAddressesAreTaken(String list) {
    assertThat(Recipients.isValid(list)).isFalse();
  }
}
