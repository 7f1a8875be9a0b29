package dev.allot.agent.limits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Chooses CPUs for a run, spanning as few sockets, NUMA nodes and cores as it can. */
final class CpuChooser {
  private static final List<Function<Cpu, List<Integer>>> DOMAINS =
      List.of(
          cpu -> List.of(cpu.socket()), cpu -> List.of(cpu.socket(), cpu.numaNode()), Cpu::place);

  private CpuChooser() {}

  /**
   * At each level of socket, NUMA node and core it takes the fullest one that holds what is still
   * wanted, or else all of the emptiest. So a job spans as few as it can, and whole ones stay free.
   *
   * @param free at least so many
   */
  static List<Cpu> choose(List<Cpu> free, int count) {
    return choose(free, count, 0);
  }

  private static List<Cpu> choose(List<Cpu> free, int count, int level) {
    if (level == DOMAINS.size() || count == free.size()) {
      return free.subList(0, count);
    }
    List<List<Cpu>> domains =
        new ArrayList<>(
            free.stream()
                .collect(
                    Collectors.groupingBy(
                        DOMAINS.get(level), LinkedHashMap::new, Collectors.toList()))
                .values());
    List<Cpu> chosen = new ArrayList<>();
    while (chosen.size() < count) {
      int wanted = count - chosen.size();
      List<Cpu> next =
          domains.stream()
              .filter(domain -> domain.size() >= wanted)
              .min(Comparator.comparingInt(List::size))
              .orElseGet(() -> Collections.max(domains, Comparator.comparingInt(List::size)));
      domains.remove(next);
      chosen.addAll(choose(next, Math.min(wanted, next.size()), level + 1));
    }
    return chosen;
  }
}
