package dev.allot.testing;

import io.grpc.Status;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits on conditions, for long enough that only a real fault runs out of time. */
public final class Waiting {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private Waiting() {}

  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsMatching(
            e ->
                e instanceof NoSuchFileException
                    || Status.fromThrowable(e).getCode() == Status.Code.UNAVAILABLE);
  }
}
