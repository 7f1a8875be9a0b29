package dev.allot.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Resources as Kubernetes counts them. */
public record PodResources(long milliCpus, long bytes, long gpus, long pods) {
  public static final PodResources NONE = new PodResources(0, 0, 0, 0);
  public static final PodResources ONE_POD = new PodResources(0, 0, 0, 1);
  private static final int MILLI_DIGITS = 3;

  public static PodResources of(@Nullable Map<String, Quantity> given, String gpuResource) {
    return given == null
        ? NONE
        : new PodResources(
            amount(given.get("cpu"), MILLI_DIGITS),
            amount(given.get("memory"), 0),
            amount(given.get(gpuResource), 0),
            amount(given.get("pods"), 0));
  }

  /** What a kubelet sets aside for a pod, without the containers that the test leaves out. */
  public static PodResources requested(
      PodSpec pod, Predicate<Container> counts, String gpuResource) {
    PodResources lasting = NONE;
    PodResources peak = NONE;
    for (Container init : pod.getInitContainers()) {
      PodResources with = counts.test(init) ? lasting.plus(requested(init, gpuResource)) : lasting;
      peak = peak.max(with);
      lasting = "Always".equals(init.getRestartPolicy()) ? with : lasting;
    }
    for (Container container : pod.getContainers()) {
      lasting = counts.test(container) ? lasting.plus(requested(container, gpuResource)) : lasting;
    }
    PodResources whole =
        pod.getResources() == null ? NONE : of(pod.getResources().getRequests(), gpuResource);
    return lasting.max(peak).max(whole).plus(of(pod.getOverhead(), gpuResource));
  }

  public PodResources plus(PodResources other) {
    return new PodResources(
        milliCpus + other.milliCpus, bytes + other.bytes, gpus + other.gpus, pods + other.pods);
  }

  public PodResources minus(PodResources other) {
    return new PodResources(
        milliCpus - other.milliCpus, bytes - other.bytes, gpus - other.gpus, pods - other.pods);
  }

  public int wholeCpus() {
    return (int) Math.max(0, milliCpus / 1000);
  }

  public long wholeMib() {
    return Math.max(0, bytes >> 20);
  }

  public PodResources max(PodResources other) {
    return new PodResources(
        Math.max(milliCpus, other.milliCpus),
        Math.max(bytes, other.bytes),
        Math.max(gpus, other.gpus),
        Math.max(pods, other.pods));
  }

  private static PodResources requested(Container container, String gpuResource) {
    if (container.getResources() == null) {
      return NONE;
    }
    // In a template, a limit has yet to be copied to a missing request.
    Map<String, Quantity> amounts = new HashMap<>(container.getResources().getLimits());
    amounts.putAll(container.getResources().getRequests());
    return of(amounts, gpuResource);
  }

  private static long amount(@Nullable Quantity quantity, int digits) {
    return quantity == null ? 0 : quantity.getNumericalAmount().movePointRight(digits).longValue();
  }
}
