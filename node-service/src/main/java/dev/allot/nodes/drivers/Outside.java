package dev.allot.nodes.drivers;

/**
 * What others do with a node at present. It is never stored.
 *
 * @param closed why its own manager lets no work start on it, or empty
 */
public record Outside(int cpus, long memoryMib, int gpus, String closed) {
  public static final Outside NOTHING = new Outside(0, 0, 0, "");
}
