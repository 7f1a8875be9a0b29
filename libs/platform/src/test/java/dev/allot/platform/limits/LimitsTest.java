package dev.allot.platform.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.SubmitJobRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final long MIB = 1 << 20;
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final MemoryBudget budget =
      new MemoryBudget(100 * MIB, Duration.ofMinutes(1), new OverloadMetrics(meters));

  @Test
  void aRateAllowsItsBurstAndThenSaysHowLongToWait() {
    long start = Long.MAX_VALUE - 1000;
    TokenBucket tokenBucket = new TokenBucket(10, 3, start);
    assertThat(Stream.generate(() -> tokenBucket.take(start)).limit(5))
        .containsExactly(0L, 0L, 0L, 100_000_000L, 100_000_000L);
    assertThat(tokenBucket.take(start + 99_999_999)).isEqualTo(1);
    assertThat(tokenBucket.take(start + 100_000_000)).isZero();

    long rested = start + Duration.ofDays(1).toNanos();
    assertThat(tokenBucket.isFull(rested)).isTrue();
    assertThat(Stream.generate(() -> tokenBucket.take(rested)).limit(5).filter(wait -> wait == 0))
        .hasSize(3);
  }

  @Test
  void aUserHasAShareAndAllHaveTheWhole() {
    CallMemory first = callMemory("ada", 70 * MIB);
    assertThatThrownBy(() -> callMemory("ada", 10 * MIB))
        .hasMessageContaining("RESOURCE_EXHAUSTED: You have");
    callMemory("bob", 30 * MIB);
    assertThatThrownBy(() -> callMemory("eve", MIB))
        .hasMessageContaining("RESOURCE_EXHAUSTED: The scheduler has");
    budget
        .callMemory(
            () -> {
              throw new AssertionError("a small call needs no owner");
            })
        .add(CallMemory.FREE);

    first.close();
    first.close();
    first.add(70 * MIB);
    assertThatThrownBy(() -> callMemory("eve", 76 * MIB)).hasMessageContaining("INVALID_ARGUMENT");
    callMemory("ada", 70 * MIB);
    assertThatThrownBy(() -> callMemory("eve", MIB)).hasMessageContaining("RESOURCE_EXHAUSTED");
    assertThat(meters.get("allot.refusals").tag("limit", "memory").counter().count()).isEqualTo(4);
  }

  @Test
  void aMessageWeighsByItsFieldsAndNotItsText() throws IOException {
    BatchSubmitJobsRequest empties =
        BatchSubmitJobsRequest.newBuilder()
            .addAllRequests(Collections.nCopies(10_000, SubmitJobRequest.getDefaultInstance()))
            .build();
    byte[] script =
        SubmitJobRequest.newBuilder().setScript("x".repeat(20_000)).build().toByteArray();

    assertThat(weight(empties.getDescriptorForType(), empties.toByteArray())).isGreaterThan(MIB);
    assertThat(weight(SubmitJobRequest.getDescriptor(), script)).isBetween(1L, 100L);
    assertThatThrownBy(
            () -> weight(SubmitJobRequest.getDescriptor(), Arrays.copyOf(script, 10_000)))
        .isInstanceOf(IOException.class);
  }

  private CallMemory callMemory(String owner, long bytes) {
    CallMemory callMemory = budget.callMemory(() -> owner);
    callMemory.add(bytes);
    return callMemory;
  }

  private static long weight(Descriptor type, byte[] bytes) throws IOException {
    AtomicLong sum = new AtomicLong();
    ParsedSize.weigh(type, bytes, sum::addAndGet);
    return sum.get();
  }
}
