package dev.allot.nodes.drivers.kubernetes;

import com.google.common.base.Splitter;
import dev.allot.api.internal.v1.RunId;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps runs from sharing out a full ResourceQuota so that none has all its pods. One run at a time
 * may wait with some of its pods, and no other makes any meanwhile.
 */
final class FullQuota {
  private static final Pattern EXCEEDED =
      Pattern.compile("exceeded quota: .*requested: (\\S+), used: \\S+, limited: (\\S+)");

  private final AtomicReference<@Nullable RunId> waiting = new AtomicReference<>();

  /** Whether this refusal by the API server will pass, for a run that has so many pods like it. */
  static boolean isForNow(String refusal, int pods) {
    Matcher parts = EXCEEDED.matcher(refusal);
    if (!parts.find()) {
      return refusal.contains("status unknown for quota");
    }
    Map<String, String> limits = amounts(parts.group(2));
    return amounts(parts.group(1)).entrySet().stream()
        .allMatch(
            wanted ->
                new Quantity(wanted.getValue())
                        .multiply(pods)
                        .compareTo(new Quantity(limits.get(wanted.getKey())))
                    <= 0);
  }

  boolean mayMakePods(RunId run) {
    RunId first = waiting.get();
    return first == null || first.equals(run);
  }

  boolean mayWaitWithPods(RunId run) {
    return run.equals(waiting.updateAndGet(first -> first == null ? run : first));
  }

  void leave(RunId run) {
    waiting.updateAndGet(first -> run.equals(first) ? null : first);
  }

  private static Map<String, String> amounts(String list) {
    return Splitter.on(',').withKeyValueSeparator('=').split(list);
  }
}
