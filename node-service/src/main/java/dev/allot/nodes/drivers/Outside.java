package dev.allot.nodes.drivers;

/**
 * What others do with a node at present. It is never stored.
 *
 * @param runs how many runs it has room for; 0 for any number
 * @param closed why its own manager lets no work start on it, or empty
 */
public record Outside(int cpus, long memoryMib, int gpus, long runs, String closed) {
  public static final Outside NOTHING = new Outside(0, 0, 0, 0, "");
}
