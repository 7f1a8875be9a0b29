package dev.allot.slurm.submit.steps;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.slurm.values.Masks;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What other steps leave of the job's share of one node, and what a new step would take of that.
 *
 * @param turn moves the CPUs of steps that overlap on, since none of them keeps the next one off
 *     its own
 */
record NodeRoom(NodeShare share, List<String> gpuTypes, Holding busy, StepNeeds needs, int turn) {
  /** The most tasks that fit, up to a bound. */
  int tasks(int most) {
    int low = 0;
    for (int high = most; low < high; ) {
      int middle = (low + high + 1) / 2;
      if (take(middle, needs.gpusFor(middle)).isPresent()) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** How many GPUs of the wanted type are free. */
  int freeGpus() {
    return (int) freeGpus(needs.gpus().map(GpuRequest::getType).orElse("")).count();
  }

  /** What so many tasks with so many GPUs would hold, unless that is not free. */
  Optional<Holding> take(int tasks, long gpuCount) {
    Quantities all = share.getResources();
    boolean whole = needs.extent() == StepRequest.Extent.WHOLE;
    int free = all.getCpus() - busy.cpus().cardinality();
    long wanted = needs.cpusFor(tasks, gpuCount);
    long cpus = whole ? all.getCpus() : needs.overcommit() ? Math.clamp(free, 1, wanted) : wanted;
    boolean allGpus = whole && needs.gpus().isEmpty();
    BitSet gpus = allGpus ? Masks.of(freeGpus("")) : gpus(gpuCount);
    long memory =
        needs.memoryFor(cpus, needs.gpus().isPresent() ? gpuCount : share.getGpuIndicesCount());
    boolean fits =
        cpus <= free
            && (needs.overcommit() || wanted <= cpus)
            && gpus.cardinality() == (allGpus ? share.getGpuIndicesCount() : gpuCount)
            && (all.getMemoryMib() == 0 || memory <= all.getMemoryMib() - busy.memoryMib())
            && needs.others().entrySet().stream()
                .allMatch(
                    one ->
                        one.getValue()
                            <= all.getOthersOrDefault(one.getKey(), 0)
                                - busy.others().getOrDefault(one.getKey(), 0L));
    return fits
        ? Optional.of(
            new Holding(
                Masks.of(needs.extent() == StepRequest.Extent.FREE ? freeCpus() : freeCpus(cpus)),
                gpus,
                memory,
                needs.others()))
        : Optional.empty();
  }

  /** The CPUs on which a step that holds these may run. */
  BitSet usableCpus(Holding own, boolean overlap) {
    return needs.extent() == StepRequest.Extent.EXACT
        ? own.cpus()
        : Masks.of(overlap ? IntStream.range(0, share.getResources().getCpus()) : freeCpus());
  }

  /** A step that names no GPUs sees all of the job's, and holds none. */
  BitSet usableGpus(Holding own) {
    return needs.gpus().isPresent()
        ? own.gpus()
        : Masks.of(IntStream.range(0, share.getGpuIndicesCount()));
  }

  private IntStream freeCpus(long count) {
    int[] free = freeCpus().toArray();
    return LongStream.range(0, count)
        .mapToInt(index -> free[(int) ((turn * count + index) % free.length)]);
  }

  private IntStream freeCpus() {
    return IntStream.range(0, share.getResources().getCpus())
        .filter(slot -> !busy.cpus().get(slot));
  }

  private IntStream freeGpus(String type) {
    return IntStream.range(0, share.getGpuIndicesCount())
        .filter(
            slot ->
                !busy.gpus().get(slot)
                    && (type.isEmpty()
                        || (slot < gpuTypes.size() && type.equalsIgnoreCase(gpuTypes.get(slot)))));
  }

  /** Fewer than the count if there are not enough. */
  private BitSet gpus(long count) {
    GpuRequest asked = needs.gpus().orElse(GpuRequest.getDefaultInstance());
    BitSet chosen = new BitSet();
    long left = count;
    for (Map.Entry<String, Integer> typed : asked.getTypesMap().entrySet()) {
      freeGpus(typed.getKey()).limit(typed.getValue()).forEach(chosen::set);
      left -= typed.getValue();
    }
    freeGpus(asked.getType())
        .filter(slot -> !chosen.get(slot))
        .limit(Math.max(0, left))
        .forEach(chosen::set);
    return chosen;
  }
}
