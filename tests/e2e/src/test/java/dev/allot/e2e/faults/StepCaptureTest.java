package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Scratch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs root, for network namespaces, and tcpdump. */
@Tag("network")
class StepCaptureTest {
  @Test
  void aStepFromAnotherHostShowsNothingOnTheCableAndOutlivesEveryRestart() throws IOException {
    try (Child script =
        new Child(
            Scratch.folder("capture"),
            Map.of(),
            List.of(
                "unshare",
                "--net",
                Product.ROOT + "/tests/e2e/src/test/isolated/capture-step",
                Product.HOME.toString()))) {
      assertThat(script.awaitExit(Duration.ofMinutes(3))).as(script.output()).isZero();
      assertThat(script.output().lines())
          .endsWith(
              "typed-words",
              "exported-words",
              "printed-words",
              "5000001",
              "COMPLETED",
              "seen: 0",
              "the step was captured");
    }
  }
}
