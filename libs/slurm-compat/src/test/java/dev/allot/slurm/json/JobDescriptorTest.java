package dev.allot.slurm.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.SubmitJobRequest;
import java.time.ZonedDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobDescriptorTest {
  private static SubmitJobRequest read(String member, Object value) {
    return JobDescriptor.read(
            Map.of("job", Map.of("script", "#!/bin/sh", member, value)),
            ZonedDateTime.parse("2026-03-04T12:00:00Z"))
        .request();
  }

  @ParameterizedTest
  @CsvSource({
    "shared, none, true",
    "shared, 0, true",
    "shared, user, true",
    "shared, true, false",
    "shared, oversubscribe, false",
    "exclusive, true, true",
    "exclusive, 0, false"
  })
  void eachWayToAskForWholeNodesIsRead(String member, String value, boolean exclusive) {
    assertThat(read(member, value).getResources().getExclusive()).isEqualTo(exclusive);
  }

  @ParameterizedTest
  @CsvSource({"gres/gpu=2,''", "gres:gpu:2,''", "gres/gpu:a100=2, a100"})
  void theGpusOfAJobMayBeSpeltEachWay(String value, String type) {
    assertThat(read("tres_per_job", value).getResources().getGpus())
        .extracting(GpuRequest::getCount, GpuRequest::getType)
        .containsExactly(2, type);
  }

  @Test
  void numbersStandForTruthValuesAndAPriorityOfZeroHolds() {
    assertThat(read("requeue", 1).getRequeue()).isTrue();
    assertThat(read("priority", 0).getHold()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"requeue, maybe", "hold, maybe", "argv, one", "shared, sometimes"})
  void aValueThatCannotBeReadIsRefusedByName(String member, String value) {
    assertThatThrownBy(() -> read(member, value)).hasMessageContaining("job." + member);
  }
}
