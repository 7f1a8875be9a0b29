package dev.allot.nodes.spi;

import java.util.List;

/**
 * The part of a node that something other than Allot is using at present. It is never stored.
 *
 * @param runs how many runs it has room for; 0 for any number
 * @param closed why its own manager lets no work start on it, or empty
 * @param unfitPodTemplates those whose pods it cannot take
 */
public record ExternalUse(
    int cpus, long memoryMib, int gpus, long runs, String closed, List<String> unfitPodTemplates) {
  public static final ExternalUse NOTHING = new ExternalUse(0, 0, 0, 0, "", List.of());
}
