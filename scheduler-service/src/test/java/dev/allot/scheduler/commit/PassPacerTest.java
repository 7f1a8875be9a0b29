package dev.allot.scheduler.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassPacerTest {
  private final PassPacer passPacer = new PassPacer();

  @Test
  void aCheapPassIsFollowedAtOnce() {
    passPacer.passed(500, false, 100);

    assertThat(passPacer.allows(100)).isTrue();
  }

  @Test
  void afterADearPassAnEndedJobBringsTheNextSoonerThanANewOne() {
    passPacer.passed(100_000, false, 100);

    passPacer.hear(new Command.Submit(List.of()));
    assertThat(passPacer.nextMillis()).isEqualTo(200);
    passPacer.hear(new Command.Apply(new Event.Report(1, 1, null, null)));
    assertThat(passPacer.nextMillis()).isEqualTo(120);
  }

  @Test
  void noRestOutlastsASecondOrAClockThatIsSetBack() {
    passPacer.passed(Integer.MAX_VALUE, false, 5000);

    assertThat(passPacer.allows(5999)).isFalse();
    assertThat(passPacer.allows(6000)).isTrue();
    assertThat(passPacer.allows(4000)).isTrue();
  }
}
