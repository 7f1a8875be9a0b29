package dev.allot.agent.limits;

import static java.lang.System.Logger.Level.WARNING;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches the GPU types that --gpus declares with the devices that were found. */
public final class DeclaredGpus {
  private static final System.Logger LOG = System.getLogger(DeclaredGpus.class.getName());
  private static final Pattern SLICE = Pattern.compile("(?<![a-z0-9])(\\d+g)\\.\\d+gb");

  /** From the surest pairing of a name with a GPU to the least sure. */
  private static final List<BiPredicate<String, Gpu>> PAIRINGS =
      List.of(
          (name, gpu) -> name.equals(gpu.type()),
          (name, gpu) -> isSameSize(name, gpu) && name.contains(gpu.type().split("_", 2)[0]),
          DeclaredGpus::isSameSize,
          (name, _) -> size(name).isEmpty());

  private DeclaredGpus() {}

  /** Those that are found and not declared are withheld. With none found, all are as declared. */
  public static List<Gpu> apply(List<String> types, List<Gpu> found) {
    if (found.isEmpty()) {
      return IntStream.range(0, types.size())
          .mapToObj(index -> Gpu.declared(index, types.get(index)))
          .toList();
    }
    List<Gpu> gpus = new ArrayList<>(found.stream().map(Gpu::withheld).toList());
    List<String> left = new ArrayList<>(types);
    for (BiPredicate<String, Gpu> pairing : PAIRINGS) {
      for (Iterator<String> names = left.iterator(); names.hasNext(); ) {
        if (offer(names.next(), gpus, pairing)) {
          names.remove();
        }
      }
    }
    if (!left.isEmpty()) {
      LOG.log(
          WARNING,
          "The drivers do not find %d of the GPUs in --gpus %s, so they are not offered."
              .formatted(left.size(), left));
    }
    return List.copyOf(gpus);
  }

  private static boolean offer(String name, List<Gpu> gpus, BiPredicate<String, Gpu> pairing) {
    for (int index = 0; index < gpus.size(); index++) {
      Gpu gpu = gpus.get(index);
      if (!gpu.offered() && pairing.test(name.toLowerCase(Locale.ROOT), gpu)) {
        gpus.set(index, gpu.offeredAs(name));
        return true;
      }
    }
    return false;
  }

  private static boolean isSameSize(String name, Gpu gpu) {
    return size(name).equals(size(gpu.type()));
  }

  /** A slice's share of its GPU, as in "3g". Drivers differ in how they round its memory. */
  private static String size(String type) {
    Matcher slice = SLICE.matcher(type);
    return slice.find() ? slice.group(1) : "";
  }
}
