package dev.allot.nodes.spi;

import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.MemorySystem;
import java.util.List;

/**
 * A node as its driver describes it.
 *
 * @param identity names the memory of which runs were started, such as an agent's spool
 * @param boot differs after each restart of the machine; empty if the driver cannot restart it
 * @param gpuTypes the type of each GPU, by index; empty for a GPU of no stated type
 */
public record Machine(
    String name,
    Backend backend,
    String identity,
    String boot,
    int cpus,
    long memoryMib,
    List<String> gpuTypes,
    Enforcement enforcement,
    Layout layout,
    MemorySystem memorySystem) {
  /** How its CPUs are arranged. */
  public record Layout(int sockets, int coresPerSocket, int threadsPerCore) {
    public static final Layout UNKNOWN = new Layout(0, 0, 0);
  }

  /** A node of which only its CPUs and memory are known. */
  public Machine(String name, Backend backend, String identity, int cpus, long memoryMib) {
    this(
        name,
        backend,
        identity,
        "",
        cpus,
        memoryMib,
        List.of(),
        Enforcement.ENFORCEMENT_UNSPECIFIED,
        Layout.UNKNOWN,
        MemorySystem.getDefaultInstance());
  }

  public Machine {
    gpuTypes = List.copyOf(gpuTypes);
  }
}
