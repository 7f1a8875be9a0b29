package dev.allot.engine.cluster.topology;

/**
 * Places on a Hilbert curve, by the method of J. Skilling, "Programming the Hilbert curve", 2004.
 */
final class Hilbert {
  private Hilbert() {}

  /** The rank of a point in a cube whose side is 2 to the power of {@code bits}. */
  static long rank(int[] point, int bits) {
    int[] axes = point.clone();
    int top = 1 << (bits - 1);
    for (int bit = top; bit > 1; bit >>= 1) {
      for (int axis = 0; axis < axes.length; axis++) {
        if ((axes[axis] & bit) != 0) {
          axes[0] ^= bit - 1;
        } else {
          int differing = (axes[0] ^ axes[axis]) & (bit - 1);
          axes[0] ^= differing;
          axes[axis] ^= differing;
        }
      }
    }
    long gray = 0;
    for (int bit = top; bit > 0; bit >>= 1) {
      for (int value : axes) {
        gray = gray << 1 | ((value & bit) == 0 ? 0 : 1);
      }
    }
    long rank = 0;
    for (; gray != 0; gray >>>= 1) {
      rank ^= gray;
    }
    return rank;
  }
}
