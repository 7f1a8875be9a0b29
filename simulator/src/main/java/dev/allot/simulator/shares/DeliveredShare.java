package dev.allot.simulator.shares;

import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.replay.Standing;
import dev.allot.simulator.report.SummaryTable;
import dev.allot.simulator.report.Waits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The part of the machine that one account got. Every job of a log runs in the end, so only the
 * part that it got while it had jobs waiting shows what the scheduler did.
 *
 * @param target its part of the machine, if it has an award or shares of its own
 */
public record DeliveredShare(
    String account, OptionalDouble target, double overall, double whileWaiting, Waits waits) {
  private static final int UNAWARDED_ROWS = 10;

  /** Awarded accounts by target, and then the others by their part of the work. */
  public static List<DeliveredShare> of(
      List<ReplayedJob> starts, Map<String, Double> targets, int processors) {
    Map<String, List<ReplayedJob>> byAccount =
        starts.stream()
            .collect(
                Collectors.groupingBy(
                    start -> start.job().account(), TreeMap::new, Collectors.toList()));
    NavigableMap<Long, Double> all = work(starts);
    List<DeliveredShare> deliveries = new ArrayList<>();
    byAccount.forEach(
        (account, own) -> {
          NavigableMap<Long, Double> mine = work(own);
          double got = 0;
          double done = 0;
          long covered = Long.MIN_VALUE;
          for (ReplayedJob start : own) {
            long from = Math.max(covered, start.job().submit());
            covered = Math.max(from, start.start());
            got += until(mine, covered) - until(mine, from);
            done += until(all, covered) - until(all, from);
          }
          Double target = targets.get(account);
          deliveries.add(
              new DeliveredShare(
                  account,
                  target == null ? OptionalDouble.empty() : OptionalDouble.of(target / processors),
                  mine.lastEntry().getValue() / all.lastEntry().getValue(),
                  got / done,
                  new Waits(own)));
        });
    deliveries.sort(
        Comparator.comparingDouble((DeliveredShare one) -> -one.target.orElse(0))
            .thenComparingDouble(one -> -one.overall));
    return deliveries;
  }

  /** Every awarded account, and the busiest others. */
  public static SummaryTable table(String policy, List<DeliveredShare> deliveries) {
    long awarded = deliveries.stream().filter(one -> one.target.isPresent()).count();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Account (" + policy + ")",
            "Target",
            "Delivered while waiting",
            "Delivered overall",
            "Jobs",
            "Slowdown",
            "Worst wait",
            "Wait if under",
            "Wait if over",
            "Mean wait"));
    int listed = (int) Math.min(deliveries.size(), awarded + UNAWARDED_ROWS);
    for (DeliveredShare one : deliveries.subList(0, listed)) {
      String target =
          one.target.isPresent()
              ? percent(one.target.getAsDouble())
              : awarded > 0 ? "no award" : "equal";
      rows.add(row(one.account, target, percent(one.whileWaiting), one.overall, one.waits));
    }
    List<DeliveredShare> rest = deliveries.subList(listed, deliveries.size());
    if (!rest.isEmpty()) {
      rows.add(
          row(
              rest.size() + " more",
              "",
              "",
              rest.stream().mapToDouble(DeliveredShare::overall).sum(),
              new Waits(rest.stream().flatMap(one -> one.waits.starts().stream()).toList())));
    }
    return new SummaryTable(rows);
  }

  private static List<String> row(
      String name, String target, String whileWaiting, double overall, Waits waits) {
    return List.of(
        name,
        target,
        whileWaiting,
        percent(overall),
        waits.jobs(),
        waits.meanSlowdown(),
        waits.worst(),
        waits.when(Standing.UNDER).mean(),
        waits.when(Standing.OVER).mean(),
        waits.mean());
  }

  /** The processor-seconds used up to each start and end. */
  private static NavigableMap<Long, Double> work(List<ReplayedJob> starts) {
    SortedMap<Long, Long> steps = new TreeMap<>();
    for (ReplayedJob start : starts) {
      for (ReplayedJob.Span run : start.runs()) {
        steps.merge(run.from(), (long) start.job().processors(), Long::sum);
        steps.merge(run.to(), (long) -start.job().processors(), Long::sum);
      }
    }
    NavigableMap<Long, Double> work = new TreeMap<>();
    long held = 0;
    for (Map.Entry<Long, Long> step : steps.entrySet()) {
      work.put(
          step.getKey(),
          work.isEmpty()
              ? 0
              : work.lastEntry().getValue() + (double) held * (step.getKey() - work.lastKey()));
      held += step.getValue();
    }
    return work;
  }

  private static double until(NavigableMap<Long, Double> work, long second) {
    Map.Entry<Long, Double> before = work.floorEntry(second);
    Map.Entry<Long, Double> after = work.higherEntry(second);
    if (before == null || after == null) {
      return before == null ? 0 : before.getValue();
    }
    return before.getValue()
        + (after.getValue() - before.getValue())
            * (second - before.getKey())
            / (after.getKey() - before.getKey());
  }

  private static String percent(double part) {
    return Double.isNaN(part) ? "never waited" : String.format(Locale.ROOT, "%.1f%%", 100 * part);
  }
}
