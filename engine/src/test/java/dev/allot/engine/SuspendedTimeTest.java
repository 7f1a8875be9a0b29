package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run is charged by its node's clock, whatever the scheduler's did during a suspension. */
class SuspendedTimeTest {
  private final Scenario cluster = Scenario.withNodes(1, 1);

  /** By the node, it lasted 50 s from its start to its end. */
  @ParameterizedTest
  @CsvSource({
    "an ordinary suspension, 20, true, 20, 30",
    "the clock jumps ahead, 620, true, 20, 30",
    "the clock falls behind, 1, true, 20, 30",
    "it ends while suspended, 40, false, 40, 10",
    "it runs on while suspended, 40, false, 2, 48"
  })
  void theLastChargeSettlesTheDifference(
      String story, long seenSeconds, boolean resumed, long stillSeconds, long ranSeconds) {
    long id = cluster.submit(job());
    cluster.confirm(id);
    long end = cluster.now() + 50_000;
    cluster.pass(10_000);
    cluster.control(id, Scenario.ADMIN, Event.Suspension.SUSPEND);
    cluster.pass(seenSeconds * 1000);
    if (resumed) {
      cluster.control(id, Scenario.ADMIN, Event.Suspension.RESUME);
      cluster.pass(20_000);
    }

    cluster.apply(
        new Event.Report(
            id,
            1,
            null,
            new Event.End(
                end, Event.Cause.EXITED, 0, null, "", null, List.of(), stillSeconds * 1000)));

    assertThat(cluster.chargedMillis(id)).as(story).isEqualTo(ranSeconds * 1000);
    assertThat(cluster.job(id).run().runMillis(cluster.job(id).ending().millis()))
        .isEqualTo(ranSeconds * 1000);
  }
}
