package dev.allot.simulator.contention;

import java.util.ArrayList;
import java.util.List;

/** Models how jobs on one node slow each other by competing for cache and memory bandwidth. */
final class NodeModel {
  static final int CORES = 28;
  static final int WAYS = 20;
  static final double GB_PER_SECOND = 120;

  /** How much higher the clock of an empty node is than that of a full one. */
  private static final double TURBO = 0.06;

  /** How much longer a miss takes at full bandwidth, before any request has to queue. */
  private static final double LOADED_LATENCY = 0.15;

  private static final int HALVINGS = 30;

  /** With 0 ways, it competes for the cache that nobody has to themselves. */
  record Tenant(SyntheticProgram program, int cores, double ways) {}

  /** A unit of work takes 1 at the program's reference. */
  record Pace(double time, double gbPerSecond) {}

  private NodeModel() {}

  static List<Pace> paces(List<Tenant> tenants) {
    double spare = Math.max(1, WAYS - tenants.stream().mapToDouble(Tenant::ways).sum());
    double pressure =
        tenants.stream().filter(one -> one.ways == 0).mapToDouble(NodeModel::pressure).sum();
    double[] misses =
        tenants.stream()
            .mapToDouble(
                one ->
                    one.program.misses(
                        (one.ways > 0 ? one.ways : spare * pressure(one) / pressure) / one.cores))
            .toArray();
    double clock = 1 + TURBO * (1 - tenants.stream().mapToDouble(Tenant::cores).sum() / CORES);
    // Misses take longer until all that is drawn fits into the bandwidth.
    double low = 1;
    double high = 64;
    for (int step = 0; step < HALVINGS; step++) {
      double stretch = (low + high) / 2;
      double load =
          paces(tenants, misses, clock, stretch).stream().mapToDouble(Pace::gbPerSecond).sum()
              / GB_PER_SECOND;
      if (load > 1 || stretch < 1 + LOADED_LATENCY * Math.pow(load, 4)) {
        low = stretch;
      } else {
        high = stretch;
      }
    }
    return paces(tenants, misses, clock, high);
  }

  private static List<Pace> paces(
      List<Tenant> tenants, double[] misses, double clock, double stretch) {
    List<Pace> paces = new ArrayList<>();
    for (int i = 0; i < misses.length; i++) {
      SyntheticProgram program = tenants.get(i).program;
      double time = (1 - program.memoryPart()) / clock + program.memoryPart() * misses[i] * stretch;
      paces.add(new Pace(time, tenants.get(i).cores * program.gbPerTask() * misses[i] / time));
    }
    return paces;
  }

  /** An undivided cache goes to those who miss most, though less than in proportion. */
  private static double pressure(Tenant tenant) {
    return tenant.cores * Math.sqrt(tenant.program.gbPerTask());
  }
}
