package dev.allot.accounting.ledger;

import com.google.common.math.LongMath;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.v1.Consumption;
import dev.allot.api.v1.Ranking;
import dev.allot.platform.database.Columns;
import java.math.RoundingMode;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Writes how long each run waited and how much it used, for the reports. */
record RunTable(JdbcClient jdbc) {
  private static final double BYTES_PER_MIB = 1 << 20;

  /** Takes the last charges of runs. */
  void addMissing(List<Charge> last) {
    Columns.of(last)
        .longs(run -> run.getRun().getJob())
        .longs(run -> run.getRun().getAttempt())
        .longs(RunTable::size)
        .longs(run -> LongMath.log2(1 + waitMillis(run) / 1000, RoundingMode.FLOOR))
        .longs(run -> Timestamps.toMillis(run.getToTime()))
        .doubles(run -> (double) waitMillis(run) / 1000)
        .doubles(RunTable::cpuHeld)
        .doubles(
            run ->
                Math.min(
                    cpuHeld(run),
                    seconds(used(run).getUserCpuTime()) + seconds(used(run).getSystemCpuTime())))
        .doubles(RunTable::memoryHeld)
        .doubles(
            run ->
                Math.min(
                    memoryHeld(run),
                    over(run, (double) used(run).getPeakMemoryBytes() / BYTES_PER_MIB)))
        .doubles(RunTable::gpuHeld)
        .doubles(run -> Math.min(gpuHeld(run), seconds(used(run).getGpuTime())))
        .texts(Charge::getAccount)
        .texts(Charge::getUser)
        .texts(Charge::getPartition)
        .texts(run -> isOfGpus(run) ? "GPU" : "CPU")
        .write(
            jdbc,
            """
            INSERT INTO runs SELECT * FROM unnest(?::bigint[], ?::int[], ?::int[], ?::int[], ?::bigint[], ?::float8[], ?::float8[],
              ?::float8[], ?::float8[], ?::float8[], ?::float8[], ?::float8[], ?::text[], ?::text[], ?::text[], ?::text[])
            ON CONFLICT DO NOTHING
            """);
  }

  private static long size(Charge run) {
    return Math.ceilDiv(
        LongMath.log2(
            Math.max(1, isOfGpus(run) ? run.getHeld().getGpus() : run.getHeld().getCpus()),
            RoundingMode.CEILING),
        2);
  }

  private static boolean isOfGpus(Charge run) {
    return run.getRanking() == Ranking.RANKING_GPU;
  }

  private static long waitMillis(Charge run) {
    return Math.max(0, run.getSummary().getWaitMillis());
  }

  private static double cpuHeld(Charge run) {
    return used(run).hasUserCpuTime() ? over(run, run.getHeld().getCpus()) : 0;
  }

  private static double memoryHeld(Charge run) {
    return used(run).getPeakMemoryBytes() > 0
        ? over(run, (double) run.getHeld().getMemoryMib())
        : 0;
  }

  private static double gpuHeld(Charge run) {
    return used(run).hasGpuTime() ? over(run, run.getHeld().getGpus()) : 0;
  }

  private static Consumption used(Charge run) {
    return run.getSummary().getConsumption();
  }

  private static double over(Charge run, double amount) {
    return amount * (double) run.getSummary().getRunMillis() / 1000;
  }

  private static double seconds(com.google.protobuf.Duration time) {
    return Durations.toSecondsAsDouble(time);
  }
}
