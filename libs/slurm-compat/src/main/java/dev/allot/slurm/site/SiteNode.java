package dev.allot.slurm.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A node as a site's slurm.conf declares it.
 *
 * @param memoryMib 0 if it is not declared
 * @param gpuTypes the type of each GPU, by index; empty for a GPU of no stated type
 */
public record SiteNode(
    String name,
    int cpus,
    int sockets,
    int coresPerSocket,
    int threadsPerCore,
    long memoryMib,
    List<String> gpuTypes,
    List<String> features,
    int weight,
    Map<String, Long> genericResources) {
  /** What the node's agent must be told to claim as much. */
  public String agentOptions() {
    List<String> runs = new ArrayList<>();
    int from = 0;
    for (int i = 1; i <= gpuTypes.size(); i++) {
      String type = gpuTypes.get(from);
      if (i == gpuTypes.size() || !gpuTypes.get(i).equals(type)) {
        runs.add((type.isEmpty() ? "" : type + ":") + (i - from));
        from = i;
      }
    }
    return "--cpus "
        + cpus
        + (memoryMib == 0 ? "" : " --memory " + memoryMib)
        + (runs.isEmpty() ? "" : " --gpus " + String.join(",", runs));
  }
}
