package dev.allot.agent.limits;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How many sockets a node has, and how many cores and threads are in each. */
public record CpuLayout(int sockets, int coresPerSocket, int threadsPerCore) {
  public static final CpuLayout UNKNOWN = new CpuLayout(0, 0, 0);

  /** Unknown unless all sockets are alike, and all cores. */
  public static CpuLayout of(List<Cpu> cpus) {
    Map<Integer, Map<Integer, Long>> sockets =
        cpus.stream()
            .collect(
                Collectors.groupingBy(
                    Cpu::socket, Collectors.groupingBy(Cpu::core, Collectors.counting())));
    List<Integer> cores = sockets.values().stream().map(Map::size).distinct().toList();
    List<Long> threads =
        sockets.values().stream().flatMap(socket -> socket.values().stream()).distinct().toList();
    return cores.size() == 1 && threads.size() == 1
        ? new CpuLayout(sockets.size(), cores.getFirst(), threads.getFirst().intValue())
        : UNKNOWN;
  }
}
