package dev.allot.engine.model.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** When and how a job ended. A script has an exit code or a signal, and neither if it never ran. */
public record JobEnd(
    long millis,
    Reason reason,
    @Nullable Integer exitCode,
    @Nullable Integer signal,
    @Nullable MeasuredUsage consumption,
    List<Step> steps) {
  public JobEnd(long millis, Reason reason, @Nullable Integer exitCode, @Nullable Integer signal) {
    this(millis, reason, exitCode, signal, null, List.of());
  }
}
