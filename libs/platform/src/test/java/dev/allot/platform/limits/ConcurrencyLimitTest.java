package dev.allot.platform.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import io.grpc.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitTest {
  private final ConcurrencyLimit limit = new ConcurrencyLimit(2, 1, Duration.ZERO, "Busy.");

  @Test
  void aCallerWhoHasTheirShareLeavesRoomForAnother() {
    String answer =
        as(
            "ada",
            () -> {
              assertThatThrownBy(() -> as("ada", () -> "")).hasMessageContaining("Busy.");
              return as("bob", () -> "through");
            });

    assertThat(answer).isEqualTo("through");
  }

  private String as(String user, Supplier<String> work) {
    Context context =
        Context.current().withValue(Caller.KEY, new Caller(user, Role.ROLE_USER, Instant.MAX));
    Context before = context.attach();
    try {
      return limit.pass(work);
    } finally {
      context.detach(before);
    }
  }
}
