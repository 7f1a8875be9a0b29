package dev.allot.slurm.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.slurm.SyntaxException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @ValueSource(strings = {"usr1", "SIGUSR1", "10"})
  void namesSignals(String text) {
    assertThat(Signals.name(text)).isEqualTo("USR1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SIG", "0", "32", "NOPE"})
  void refusesOtherSignals(String text) {
    assertThatThrownBy(() -> Signals.name(text)).isInstanceOf(SyntaxException.class);
  }

  @Test
  void formattedTimesReadBack() {
    new Random(3)
        .longs(1000, 1, 10_000)
        .forEach(
            minutes -> {
              assertThat(TimeSpans.parseLimit(TimeSpans.compact(minutes * 60))).hasMinutes(minutes);
              assertThat(TimeSpans.parseLimit(TimeSpans.full(minutes * 60 - 1)))
                  .hasMinutes(minutes);
            });
  }
}
