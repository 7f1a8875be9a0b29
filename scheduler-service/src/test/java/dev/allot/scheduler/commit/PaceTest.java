package dev.allot.scheduler.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaceTest {
  private final Pace pace = new Pace();

  @Test
  void aCheapPassIsFollowedAtOnce() {
    pace.passed(500, false, 100);

    assertThat(pace.allows(100)).isTrue();
  }

  @Test
  void afterADearPassAnEndedJobBringsTheNextSoonerThanANewOne() {
    pace.passed(100_000, false, 100);

    pace.hear(new Command.Submit(List.of()));
    assertThat(pace.nextMillis()).isEqualTo(200);
    pace.hear(new Command.Apply(new Event.Report(1, 1, null, null)));
    assertThat(pace.nextMillis()).isEqualTo(120);
  }

  @Test
  void noRestOutlastsASecondOrAClockThatIsSetBack() {
    pace.passed(Integer.MAX_VALUE, false, 5000);

    assertThat(pace.allows(5999)).isFalse();
    assertThat(pace.allows(6000)).isTrue();
    assertThat(pace.allows(4000)).isTrue();
  }
}
