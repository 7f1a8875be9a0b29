package dev.allot.scheduler.api.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AccountingTimeBudgetTest {
  private final AtomicLong nanos = new AtomicLong();
  private final AccountingTimeBudget shares =
      new AccountingTimeBudget(
          new Ticker() {
            @Override
            public long read() {
              return nanos.get();
            }
          },
          this::pass);

  private long pass(Duration time) {
    return nanos.addAndGet(time.toNanos());
  }

  /** Gives the time that the call waited. */
  private Duration call(String user, Duration takes) {
    long asked = nanos.get();
    shares.await(user);
    return Duration.ofNanos(shares.spend(user, () -> pass(takes)) - asked).minus(takes);
  }

  @Test
  void aUserWhoCallsWithoutPauseGetsAQuarterOfTheTimeAndOthersDoNotWait() {
    assertThat(call("greedy", Duration.ofSeconds(1))).isZero();
    for (int i = 1; i < 1000; i++) {
      call("greedy", Duration.ofSeconds(1));
    }

    assertThat(Duration.ofNanos(nanos.get()))
        .isBetween(Duration.ofSeconds(3970), Duration.ofSeconds(4000));
    assertThat(call("modest", Duration.ofMillis(10))).isZero();
  }

  @Test
  void aLongRestIsARefusalThatPasses() {
    call("greedy", Duration.ofSeconds(20));

    assertThatThrownBy(() -> call("greedy", Duration.ZERO))
        .hasMessageContaining("RESOURCE_EXHAUSTED");
    pass(Duration.ofSeconds(40));
    assertThat(call("greedy", Duration.ZERO)).isZero();
  }
}
