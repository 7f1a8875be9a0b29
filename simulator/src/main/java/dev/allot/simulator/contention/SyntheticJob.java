package dev.allot.simulator.contention;

import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.resources.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;

/**
 * One job of a sharing simulation.
 *
 * @param seconds how long it takes on whole, compact nodes
 */
public record SyntheticJob(
    SyntheticProgram program, int cores, long submit, double seconds, long limit, String owner) {
  /** Crossing a level of switches adds this part of what a doubling of nodes does. */
  private static final double SWITCH_PART = 0.5;

  private static final List<Integer> SCALES = List.of(1, 2, 4, 8);
  private static final List<Integer> MEASURED_WAYS = List.of(2, 4, 8, NodeModel.WAYS);

  int compactNodes() {
    return Math.ceilDiv(cores, NodeModel.CORES);
  }

  /**
   * A program for one node runs there as threads. Several copies of it are tasks like any others.
   */
  private boolean isThreads() {
    return !program.spreads() && compactNodes() == 1;
  }

  Request request() {
    return isThreads() ? Request.ofTasks(1).withCpusPerTask(cores) : Request.ofTasks(cores);
  }

  /** What the network adds to a unit of work. */
  double communication(int nodes, int furtherLevels) {
    return program.communication()
        * (Math.log((double) nodes / compactNodes()) / Math.log(2) + SWITCH_PART * furtherLevels);
  }

  /** The time of a unit of work on whole, compact nodes. */
  double compactTime() {
    return alone(compactNodes(), NodeModel.WAYS).time();
  }

  /** What profiling runs would measure, each figure off by up to the error. */
  Profile profile(double error, Random random) {
    DoubleSupplier noise = () -> 1 + error * (2 * random.nextDouble() - 1);
    List<Profile.Scale> scales = new ArrayList<>();
    for (int scale : SCALES) {
      int nodes = scale * compactNodes();
      if (scale == 1 || (program.spreads() && nodes <= cores)) {
        double network = communication(nodes, 0);
        List<Profile.Point> points =
            MEASURED_WAYS.stream()
                .map(
                    ways -> {
                      NodeModel.Pace pace = alone(nodes, ways);
                      double time = pace.time() + network;
                      return new Profile.Point(
                          ways,
                          noise.getAsDouble() / time,
                          Math.round(
                              1000
                                  * pace.gbPerSecond()
                                  * pace.time()
                                  / time
                                  * noise.getAsDouble()));
                    })
                .toList();
        scales.add(
            new Profile.Scale(
                scale,
                nodes,
                (alone(nodes, NodeModel.WAYS).time() + network) * noise.getAsDouble(),
                points));
      }
    }
    return new Profile(isThreads() ? 1 : cores, isThreads() ? cores : 1, scales);
  }

  private NodeModel.Pace alone(int nodes, int ways) {
    return NodeModel.paces(List.of(new NodeModel.Tenant(program, Math.ceilDiv(cores, nodes), ways)))
        .getFirst();
  }
}
