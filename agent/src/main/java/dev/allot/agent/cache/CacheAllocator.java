package dev.allot.agent.cache;

import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.CachePoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives each run the cache ways that it booked, if there is resctrl. It is thread-safe. */
public final class CacheAllocator {
  /** The name of the resource in a share. */
  public static final String WAYS = "cache_ways";

  private static final System.Logger LOG = System.getLogger(CacheAllocator.class.getName());
  private final @Nullable Resctrl resctrl;
  private final Map<RunId, CacheMasks.Claim> claims = new LinkedHashMap<>();
  private final Map<RunId, CacheSweep> sweeps = new HashMap<>();
  private Consumer<Function<CpuCounters, CacheSweep>> starter = _ -> {};

  public CacheAllocator(@Nullable Resctrl resctrl) {
    this.resctrl = resctrl;
  }

  /** Sweeps begin once there are counters. Shutting the threads down ends them. */
  public synchronized void sweepWith(CpuCounters counters, Executor threads) {
    starter = maker -> threads.execute(maker.apply(counters));
  }

  /** Notes what a run holds. It takes effect with {@link #apply}. */
  public synchronized void hold(RunId run, List<Integer> cpus, int ways) {
    if (resctrl != null) {
      claims.put(run, new CacheMasks.Claim(cpus, ways));
    }
  }

  /** Forgets the runs that are over, and divides the ways among the rest. */
  public synchronized void apply(Predicate<RunId> isOver) throws IOException {
    if (resctrl != null) {
      claims.keySet().removeIf(isOver);
      resctrl.apply(List.copyOf(claims.values()));
    }
  }

  /** A job runs on even if the cache cannot be divided. */
  public void applyOrWarn(Predicate<RunId> isOver) {
    try {
      apply(isOver);
    } catch (IOException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          () -> "Jobs are not held to their cache ways: " + e.getMessage());
    }
  }

  /** Starts to measure a run, if it holds all of the cache. */
  public synchronized void sweep(RunId run, Predicate<RunId> isOver) {
    Resctrl tree = resctrl;
    CacheMasks.Claim claim = claims.get(run);
    if (tree == null || claim == null || claim.ways() < tree.ways()) {
      return;
    }
    CacheSweep.Subject subject =
        new CacheSweep.Subject() {
          @Override
          public void narrow(int ways) throws IOException {
            synchronized (CacheAllocator.this) {
              tree.narrow(liveCpus(run, isOver), ways);
            }
          }

          @Override
          public OptionalLong trafficBytes() throws IOException {
            synchronized (CacheAllocator.this) {
              return tree.trafficBytes(liveCpus(run, isOver));
            }
          }
        };
    starter.accept(
        counters ->
            sweeps.computeIfAbsent(
                run,
                _ ->
                    new CacheSweep(
                        subject, claim.cpus(), counters, tree.ways(), tree.leastBits())));
  }

  /** What a run's sweep has measured, if it had one. */
  public synchronized List<CachePoint> points(RunId run) {
    CacheSweep sweep = sweeps.get(run);
    return sweep == null ? List.of() : sweep.points();
  }

  public synchronized void release(RunId run) {
    sweeps.remove(run);
    if (claims.remove(run) != null) {
      applyOrWarn(_ -> false);
    }
  }

  private List<Integer> liveCpus(RunId run, Predicate<RunId> isOver) throws IOException {
    CacheMasks.Claim claim = claims.get(run);
    if (claim == null || isOver.test(run)) {
      throw new IOException("The run is over.");
    }
    return claim.cpus();
  }
}
