package dev.allot.agent.limits;

import dev.allot.slurm.launch.GpuVariables;
import java.io.IOException;
import java.nio.file.Files;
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
 * @param address on the PCI bus, as in "0000:07:00.0"; empty if no driver tells of it
 */
public record Gpu(
    String type,
    Path device,
    String sliceId,
    List<Path> capabilities,
    boolean offered,
    Vendor vendor,
    String address) {
  /** Whose driver it has. */
  public enum Vendor {
    NVIDIA(GpuVariables.NVIDIA),
    AMD(GpuVariables.AMD);

    final String variable;

    Vendor(String variable) {
      this.variable = variable;
    }
  }

  /** One of NVIDIA's. */
  public Gpu(String type, Path device, String sliceId) {
    this(type, device, sliceId, List.of(), true, Vendor.NVIDIA, "");
  }

  /** One that no driver tells of, which is taken to be at NVIDIA's usual device file. */
  public static Gpu declared(int index, String type) {
    return new Gpu(type, Path.of("/dev/nvidia" + index), "");
  }

  Gpu offeredAs(String name) {
    return new Gpu(name, device, sliceId, capabilities, true, vendor, address);
  }

  Gpu withheld() {
    return new Gpu(type, device, sliceId, capabilities, false, vendor, address);
  }

  public List<Path> files() {
    return Stream.concat(Stream.of(device), capabilities.stream()).toList();
  }

  /** -1 if it is not known. */
  int numaNode() {
    try {
      return address.isEmpty()
          ? -1
          : Integer.parseInt(
              Files.readString(Path.of("/sys/bus/pci/devices", address, "numa_node")).strip());
    } catch (IOException _) {
      return -1;
    }
  }
}
