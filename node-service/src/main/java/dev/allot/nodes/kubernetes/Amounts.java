package dev.allot.nodes.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Resources as Kubernetes counts them. */
record Amounts(long milliCpus, long bytes, long gpus, long pods) {
  static final Amounts NONE = new Amounts(0, 0, 0, 0);
  static final Amounts ONE_POD = new Amounts(0, 0, 0, 1);
  private static final int MILLI_DIGITS = 3;

  static Amounts of(@Nullable Map<String, Quantity> given, String gpuResource) {
    return given == null
        ? NONE
        : new Amounts(
            amount(given.get("cpu"), MILLI_DIGITS),
            amount(given.get("memory"), 0),
            amount(given.get(gpuResource), 0),
            amount(given.get("pods"), 0));
  }

  /** What a kubelet sets aside for a pod, without the containers that the test leaves out. */
  static Amounts requested(PodSpec pod, Predicate<Container> counts, String gpuResource) {
    Amounts lasting = NONE;
    Amounts peak = NONE;
    for (Container init : pod.getInitContainers()) {
      Amounts with = lasting.plus(requested(init, gpuResource));
      peak = peak.max(with);
      lasting = "Always".equals(init.getRestartPolicy()) ? with : lasting;
    }
    for (Container container : pod.getContainers()) {
      lasting = counts.test(container) ? lasting.plus(requested(container, gpuResource)) : lasting;
    }
    Amounts whole =
        pod.getResources() == null ? NONE : of(pod.getResources().getRequests(), gpuResource);
    return lasting.max(peak).max(whole).plus(of(pod.getOverhead(), gpuResource));
  }

  Amounts plus(Amounts other) {
    return new Amounts(
        milliCpus + other.milliCpus, bytes + other.bytes, gpus + other.gpus, pods + other.pods);
  }

  Amounts minus(Amounts other) {
    return new Amounts(
        milliCpus - other.milliCpus, bytes - other.bytes, gpus - other.gpus, pods - other.pods);
  }

  int wholeCpus() {
    return (int) Math.max(0, milliCpus / 1000);
  }

  long wholeMib() {
    return Math.max(0, bytes >> 20);
  }

  private Amounts max(Amounts other) {
    return new Amounts(
        Math.max(milliCpus, other.milliCpus),
        Math.max(bytes, other.bytes),
        Math.max(gpus, other.gpus),
        Math.max(pods, other.pods));
  }

  private static Amounts requested(Container container, String gpuResource) {
    return container.getResources() == null
        ? NONE
        : of(container.getResources().getRequests(), gpuResource);
  }

  private static long amount(@Nullable Quantity quantity, int digits) {
    return quantity == null ? 0 : quantity.getNumericalAmount().movePointRight(digits).longValue();
  }
}
