package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HostTest {
  @Test
  void theSystemKeepsMemoryInProportionToTheMachine() {
    assertThat(LongStream.of(2, 16, 100, 1024).map(gib -> HostMachine.reservedMib(gib << 10)))
        .containsExactly(512L, 1024L, 5120L, 8192L);
  }

  @Test
  void stepsStayOnLoopbackWhileTheNodeServiceDoes() throws IOException {
    assertThat(HostMachine.addressTowards("127.0.0.1:6821").getHostAddress())
        .isEqualTo("127.0.0.1");
  }
}
