package dev.allot.simulator.workload;

import java.util.List;
import java.util.SequencedMap;

/**
 * The jobs of a log that can be replayed on a machine, in the order of their submission.
 *
 * @param skipped how many could not, by reason
 * @param cutToLimit how many ran past their limits, and are ended at them here
 */
public record Workload(
    List<LoggedJob> jobs, SequencedMap<String, Integer> skipped, int cutToLimit) {}
