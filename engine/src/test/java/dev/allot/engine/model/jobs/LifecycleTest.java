package dev.allot.engine.model.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
  @ParameterizedTest
  @EnumSource(JobState.class)
  void nodesAreTakenAndFreedExactlyWhenTheStateSaysSo(JobState from) {
    for (Lifecycle.Trigger trigger : Lifecycle.Trigger.values()) {
      Lifecycle.next(from, trigger)
          .ifPresent(
              move -> {
                assertThat(move.effect() == Lifecycle.Effect.LAUNCH)
                    .isEqualTo(!from.holdsNodes() && move.to().holdsNodes());
                assertThat(move.effect() == Lifecycle.Effect.SETTLE)
                    .isEqualTo(from.holdsNodes() && !move.to().holdsNodes());
              });
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DEALT_OUT")
  void aJobCanAlwaysBeCancelledAndARunCanAlwaysEnd(JobState from) {
    assertThat(Lifecycle.next(from, Lifecycle.Trigger.CANCEL)).isPresent();
    for (Lifecycle.Trigger trigger : Lifecycle.Trigger.values()) {
      if (trigger.name().startsWith("RUN_")) {
        assertThat(Lifecycle.next(from, trigger).isPresent()).isEqualTo(from.holdsNodes());
      }
    }
  }
}
