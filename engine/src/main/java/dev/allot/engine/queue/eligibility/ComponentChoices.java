package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.jobs.JobSpec;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** For each component of a heterogeneous job, the partitions in which it may run. */
public record ComponentChoices(List<JobSpec> specs, List<List<EligiblePartition>> partitions) {
  /** Those with the fewest nodes to choose from come first, and among them the largest. */
  public List<Integer> order() {
    return IntStream.range(0, specs.size())
        .boxed()
        .sorted(
            Comparator.<Integer>comparingLong(
                    index ->
                        partitions.get(index).stream()
                            .mapToLong(one -> one.bookedNodes().size())
                            .sum())
                .thenComparingLong(index -> -specs.get(index).request().leastCpus()))
        .toList();
  }
}
