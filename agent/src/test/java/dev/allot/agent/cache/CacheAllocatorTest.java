package dev.allot.agent.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.CachePoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheAllocatorTest {
  private final FakeResctrl tree = new FakeResctrl(FakeResctrl.Form.INTEL);

  private static RunId run(int job) {
    return RunId.newBuilder().setJob(job).setAttempt(1).build();
  }

  /** The job of number n is on CPU n. */
  private CacheAllocator holding(int... ways) throws IOException {
    CacheAllocator keeper = new CacheAllocator(new Resctrl(tree));
    for (int job = 0; job < ways.length; job++) {
      keeper.hold(run(job), List.of(job), ways[job]);
    }
    keeper.apply(_ -> false);
    return keeper;
  }

  @Test
  void spareWaysAreDealtOutAndComeBack() throws IOException {
    CacheAllocator keeper = holding(10, 4);
    assertThat(List.of(tree.mask(0), tree.mask(1))).containsExactly(0x01fffL, 0xfe000L);
    keeper.release(run(0));
    assertThat(tree.mask(1)).isEqualTo(0xfffff);
    keeper.release(run(1));
    assertThat(tree.groups()).isEmpty();
    assertThat(tree.mask(1)).isEqualTo(0xfffff);
  }

  @Test
  void jobsThatBookedNothingGetWhatIsLeft() throws IOException {
    holding(12, 0);
    assertThat(List.of(tree.mask(0), tree.mask(1))).containsExactly(0x00fffL, 0xff000L);
  }

  @Test
  void theSmallestShareAClassWhenMonitoringIdsRunOut() throws IOException {
    tree.monitorIds = 3;
    holding(2, 14, 4);
    assertThat(List.of(tree.mask(0), tree.mask(1), tree.mask(2)))
        .containsExactly(0xfc000L, 0x03fffL, 0xfc000L);
  }

  @Test
  void aNewAgentRemovesWhatACrashLeftAndNothingElse() throws IOException {
    tree.makeGroup("database");
    holding(4, 4, 4, 4);
    holding(6);
    assertThat(tree.groups()).containsExactly("allot_0", "database");
    holding();
    assertThat(tree.groups()).containsExactly("database");
    assertThat(tree.mask(0)).isEqualTo(0xfffff);
  }

  @Test
  void aFolderThatIsNoResctrlIsRefused(@TempDir Path folder) {
    assertThatThrownBy(() -> new Resctrl(ResctrlFiles.at(folder)))
        .hasMessageContaining("mount -t resctrl");
  }

  @Test
  void theFakeRefusesWhatTheKernelDoes() throws IOException {
    for (String line :
        List.of("L3:0=5\n", "L3:0=1\n", "L3:0=1fffff\n", "L3:7=3\n", "L2:0=3\n", "L3:0=3")) {
      assertThatThrownBy(() -> tree.write("schemata", line)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void jobsThatComeAndGoKeepTheirWaysOnEveryFormOfMachine() throws IOException {
    for (FakeResctrl.Form form :
        List.of(FakeResctrl.Form.INTEL, FakeResctrl.Form.INTEL_CDP, FakeResctrl.Form.AMD)) {
      FakeResctrl machine = new FakeResctrl(form);
      CacheAllocator keeper = new CacheAllocator(new Resctrl(machine));
      Random random = new Random(1);
      Map<Integer, Integer> booked = new HashMap<>();
      for (int step = 0; step < 2000; step++) {
        int job = random.nextInt(24);
        int ways = random.nextInt(random.nextBoolean() ? 3 : 9);
        if (booked.remove(job) == null && total(booked, 0) + ways <= form.ways()) {
          booked.put(job, ways);
          keeper.hold(run(job), List.of(job), ways);
        }
        keeper.apply(run -> !booked.containsKey((int) run.getJob()));
        Map<Long, Integer> byMask = new HashMap<>();
        booked.forEach(
            (one, wanted) -> {
              if (wanted > 0) {
                byMask.merge(machine.mask(one), wanted, Integer::sum);
              }
            });
        booked.forEach(
            (one, wanted) ->
                assertThat(Long.bitCount(machine.mask(one)))
                    .isGreaterThanOrEqualTo(Math.max(1, wanted)));
        if (total(booked, form.leastBits()) <= form.ways()) {
          byMask.forEach(
              (mask, wanted) -> assertThat(Long.bitCount(mask)).isGreaterThanOrEqualTo(wanted));
          assertThat(byMask.keySet().stream().mapToInt(Long::bitCount).sum())
              .isEqualTo(Long.bitCount(byMask.keySet().stream().reduce(0L, (a, b) -> a | b)));
        }
      }
    }
  }

  private static int total(Map<Integer, Integer> booked, int least) {
    return booked.values().stream()
        .filter(ways -> ways > 0)
        .mapToInt(ways -> Math.max(least, ways))
        .sum();
  }

  /** A program that moves 1 GB/s through each of the two caches, for so many readings. */
  private List<CachePoint> sweep(boolean counted, int readings) throws IOException {
    CacheAllocator keeper = holding(20);
    AtomicInteger left = new AtomicInteger(readings);
    keeper.sweepWith(
        (_, time) -> {
          left.decrementAndGet();
          tree.traffic = "" + (Long.parseLong(tree.traffic) + time.toNanos());
          return counted ? Long.bitCount(tree.mask(0)) / 10.0 : 0;
        },
        Runnable::run);
    keeper.sweep(run(0), _ -> left.get() <= 0);
    return keeper.points(run(0));
  }

  @Test
  void aSweepMeasuresEachWidthAndDropsTheSampleInWhichTheRunEnded() throws IOException {
    assertThat(sweep(true, 13))
        .extracting(
            CachePoint::getWays,
            CachePoint::getSpeed,
            CachePoint::getBandwidthMb,
            CachePoint::getSamples)
        .containsExactly(
            tuple(2, 0.2, 2000L, 1),
            tuple(4, 0.4, 2000L, 1),
            tuple(8, 0.8, 2000L, 1),
            tuple(20, 2.0, 2000L, 2));
  }

  @Test
  void withoutCountersASweepLeavesTheCacheWhole() throws IOException {
    assertThat(sweep(false, 5))
        .extracting(CachePoint::getWays, CachePoint::getBandwidthMb)
        .containsExactly(tuple(0, 2000L));
    assertThat(tree.mask(0)).isEqualTo(0xfffff);
  }

  @Test
  void theLastCacheIsTheHighest(@TempDir Path folder) throws IOException {
    for (int level = 1; level <= 3; level++) {
      Path cache = Files.createDirectory(folder.resolve("index" + (level - 1)));
      Files.writeString(cache.resolve("level"), level + "\n");
      Files.writeString(cache.resolve("size"), level * 1024 + "K\n");
      Files.writeString(cache.resolve("ways_of_associativity"), level * 4 + "\n");
    }
    assertThat(LastLevelCache.read(folder)).isEqualTo(new LastLevelCache(12, 3 << 20));
  }
}
