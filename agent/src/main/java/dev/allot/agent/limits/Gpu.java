package dev.allot.agent.limits;

import java.nio.file.Path;

/**
 * A GPU, or a MIG slice of one.
 *
 * @param type empty if it has none
 * @param device the file through which it is reached, which slices of one GPU share
 * @param sliceId a slice's UUID; empty for a whole GPU
 */
public record Gpu(String type, Path device, String sliceId) {
  /** One that an administrator has declared, which is taken to be at NVIDIA's usual device file. */
  public static Gpu declared(int index, String type) {
    return new Gpu(type, Path.of("/dev/nvidia" + index), "");
  }
}
