package dev.allot.scheduler.api.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.resources.Request;
import dev.allot.scheduler.mapping.ArrayMessages;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobNameTest {
  @Test
  void anArrayAnswersForItsWaitingAndDroppedTasks() {
    Job plain = Job.submitted(12, JobSpec.of("ada", Request.ofTasks(1)), Job.Hold.NONE, 1);
    ArrayProgress tasks =
        ArrayMessages.read("array", "1-3")
            .after(1, null, JobState.RUNNING, 1)
            .dropping(IndexSet.EMPTY.with(3));
    Job array = plain.withArray(tasks);

    assertThat(IntStream.range(0, 5).filter(index -> new JobName(12, index).isOnlyIn(array)))
        .containsExactly(2, 3);
    assertThat(new JobName(12, 2).isOnlyIn(plain)).isFalse();
  }
}
