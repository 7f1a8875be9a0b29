package dev.allot.simulator.report;

import dev.allot.simulator.replay.Start;
import dev.allot.simulator.workload.LoggedJob;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Writes a row for each job and policy. */
public final class Csv {
  private Csv() {}

  public static void write(Writer out, List<Figures> results, String spreadName)
      throws IOException {
    out.write(
        "job,submit,start,end,processors,limit,user,policy"
            + (spreadName.isEmpty() ? "" : ",nodes," + spreadName)
            + "\n");
    for (Figures result : results) {
      for (Start start : result.starts()) {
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
