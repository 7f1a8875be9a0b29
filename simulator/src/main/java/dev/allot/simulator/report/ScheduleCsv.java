package dev.allot.simulator.report;

import dev.allot.simulator.replay.ReplayedJob;
import dev.allot.simulator.workload.LoggedJob;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Writes the CSV file of --out, which has a row for each job under each policy. */
public final class ScheduleCsv {
  private ScheduleCsv() {}

  public static void write(Writer out, List<ReplayMetrics> results, String spreadName)
      throws IOException {
    out.write(
        "job,submit,start,end,processors,limit,user,policy"
            + (spreadName.isEmpty() ? "" : ",nodes," + spreadName)
            + "\n");
    for (ReplayMetrics result : results) {
      for (ReplayedJob start : result.starts()) {
        LoggedJob job = start.job();
        out.write(
            job.number()
                + ","
                + job.submit()
                + ","
                + start.start()
                + ","
                + start.end()
                + ","
                + job.processors());
        out.write("," + job.limit() + "," + job.user() + "," + result.policy());
        out.write(
            spreadName.isEmpty()
                ? "\n"
                : "," + start.nodes() + "," + Math.round(start.spread() * 1000) / 1000.0 + "\n");
      }
    }
  }
}
