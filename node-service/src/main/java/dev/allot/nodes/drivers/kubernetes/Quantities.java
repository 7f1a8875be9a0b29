package dev.allot.nodes.drivers.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Resources as Kubernetes counts them. */
record Quantities(long milliCpus, long bytes, long gpus, long pods) {
  static final Quantities NONE = new Quantities(0, 0, 0, 0);
  static final Quantities ONE_POD = new Quantities(0, 0, 0, 1);
  private static final int MILLI_DIGITS = 3;

  static Quantities of(@Nullable Map<String, Quantity> given, String gpuResource) {
    return given == null
        ? NONE
        : new Quantities(
            amount(given.get("cpu"), MILLI_DIGITS),
            amount(given.get("memory"), 0),
            amount(given.get(gpuResource), 0),
            amount(given.get("pods"), 0));
  }

  /** What a kubelet sets aside for a pod, without the containers that the test leaves out. */
  static Quantities requested(PodSpec pod, Predicate<Container> counts, String gpuResource) {
    Quantities lasting = NONE;
    Quantities peak = NONE;
    for (Container init : pod.getInitContainers()) {
      Quantities with = lasting.plus(requested(init, gpuResource));
      peak = peak.max(with);
      lasting = "Always".equals(init.getRestartPolicy()) ? with : lasting;
    }
    for (Container container : pod.getContainers()) {
      lasting = counts.test(container) ? lasting.plus(requested(container, gpuResource)) : lasting;
    }
    Quantities whole =
        pod.getResources() == null ? NONE : of(pod.getResources().getRequests(), gpuResource);
    return lasting.max(peak).max(whole).plus(of(pod.getOverhead(), gpuResource));
  }

  Quantities plus(Quantities other) {
    return new Quantities(
        milliCpus + other.milliCpus, bytes + other.bytes, gpus + other.gpus, pods + other.pods);
  }

  Quantities minus(Quantities other) {
    return new Quantities(
        milliCpus - other.milliCpus, bytes - other.bytes, gpus - other.gpus, pods - other.pods);
  }

  int wholeCpus() {
    return (int) Math.max(0, milliCpus / 1000);
  }

  long wholeMib() {
    return Math.max(0, bytes >> 20);
  }

  private Quantities max(Quantities other) {
    return new Quantities(
        Math.max(milliCpus, other.milliCpus),
        Math.max(bytes, other.bytes),
        Math.max(gpus, other.gpus),
        Math.max(pods, other.pods));
  }

  private static Quantities requested(Container container, String gpuResource) {
    return container.getResources() == null
        ? NONE
        : of(container.getResources().getRequests(), gpuResource);
  }

  private static long amount(@Nullable Quantity quantity, int digits) {
    return quantity == null ? 0 : quantity.getNumericalAmount().movePointRight(digits).longValue();
  }
}
