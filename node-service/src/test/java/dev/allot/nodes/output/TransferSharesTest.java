package dev.allot.nodes.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransferSharesTest {
  private final TransferLimits shares = new TransferLimits();

  @Test
  void ownersWhoFillANodeLeaveRoomForTheNext() {
    assertThat(IntStream.range(0, 6).map(user -> takeAll("u" + user, "n1")))
        .containsExactly(64, 64, 64, 64, 4, 4);
    assertThat(takeAll("u0", "n2")).isEqualTo(64);

    shares.release("u5", "n1");

    assertThat(takeAll("u5", "n1")).isOne();
  }

  @Test
  void ownersWhoFillTheClusterLeaveRoomForTheNext() {
    assertThat(
            IntStream.range(0, 5)
                .map(
                    user ->
                        IntStream.range(0, 100).map(node -> takeAll("u" + user, "n" + node)).sum()))
        .containsExactly(1024, 1024, 1024, 1024, 4);
  }

  private int takeAll(String owner, String node) {
    for (int taken = 0; ; taken++) {
      try {
        shares.take(owner, node);
      } catch (StatusRuntimeException refusal) {
        assertThat(refusal.getStatus().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        return taken;
      }
    }
  }
}
