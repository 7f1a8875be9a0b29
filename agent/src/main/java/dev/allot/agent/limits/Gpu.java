package dev.allot.agent.limits;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A GPU, or a MIG slice of one.
 *
 * @param type empty if it has none
 * @param device the file through which it is reached, which slices of one GPU share
 * @param sliceId a slice's UUID; empty for a whole GPU
 * @param capabilities the device files that open a slice's GPU instance and compute instance
 * @param offered whether jobs may have it
 */
public record Gpu(
    String type, Path device, String sliceId, List<Path> capabilities, boolean offered) {
  public Gpu(String type, Path device, String sliceId) {
    this(type, device, sliceId, List.of(), true);
  }

  /** One that no driver tells of, which is taken to be at NVIDIA's usual device file. */
  public static Gpu declared(int index, String type) {
    return new Gpu(type, Path.of("/dev/nvidia" + index), "");
  }

  Gpu offeredAs(String name) {
    return new Gpu(name, device, sliceId, capabilities, true);
  }

  Gpu withheld() {
    return new Gpu(type, device, sliceId, capabilities, false);
  }

  List<Path> files() {
    return Stream.concat(Stream.of(device), capabilities.stream()).toList();
  }
}
