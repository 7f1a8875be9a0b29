package dev.allot.platform.limits;

import dev.allot.platform.errors.ApiErrors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * Limits how much of the heap large requests and answers may fill, in all and for each caller.
 * Small ones are not counted, so they are served even when the budget is used up.
 */
@Component
public final class MemoryBudget {
  private static final long LARGEST_SHARE = 512 << 20;

  private final long total;
  private final long share;
  private final Duration uploadTime;
  private final OverloadMetrics metrics;

  /** Only those who hold something. */
  private final Map<String, Long> held = new HashMap<>();

  private long heldInAll;

  @Autowired
  public MemoryBudget(LimitSettings settings, OverloadMetrics metrics) {
    this(Runtime.getRuntime().maxMemory() / 8 * 3, settings.uploadTime(), metrics);
  }

  MemoryBudget(long total, Duration uploadTime, OverloadMetrics metrics) {
    this.total = total;
    this.share = Math.min(total / 4 * 3, LARGEST_SHARE);
    this.uploadTime = uploadTime;
    this.metrics = metrics;
  }

  /** The owner is asked for only if the footprint grows large, and may refuse by throwing. */
  public CallMemory callMemory(Supplier<String> owner) {
    return new CallMemory(this, owner);
  }

  public Duration uploadTime() {
    return uploadTime;
  }

  /** Counts and words the refusal of a request that is still arriving after the upload time. */
  public StatusRuntimeException tooSlow() {
    return metrics.count(
        Limit.UPLOAD_TIME,
        Status.DEADLINE_EXCEEDED
            .withDescription(
                "The request stalled, or took over %d s to arrive. Send less in one call."
                    .formatted(uploadTime.toSeconds()))
            .asRuntimeException());
  }

  long share() {
    return share;
  }

  /** Takes more for a footprint that has some already. */
  synchronized void take(String owner, long already, long more) {
    if (already + more > share) {
      throw metrics.count(
          Limit.MEMORY,
          ApiErrors.invalid(
              "",
              "The request would take over %,d MiB of the scheduler's memory, which is the limit. Send less in one call."
                  .formatted(share >> 20)));
    }
    if (held.getOrDefault(owner, 0L) + more > share) {
      throw metrics.count(
          Limit.MEMORY,
          ApiErrors.exhausted(
              "You have too many large calls in progress. Wait for their answers."));
    }
    if (heldInAll + more > total) {
      throw metrics.count(
          Limit.MEMORY,
          ApiErrors.exhausted(
              "The scheduler has too many large calls in progress. Try again shortly."));
    }
    held.merge(owner, more, Long::sum);
    heldInAll += more;
  }

  synchronized void release(String owner, long bytes) {
    held.computeIfPresent(owner, (_, had) -> had == bytes ? null : Long.valueOf(had - bytes));
    heldInAll -= bytes;
  }
}
