package dev.allot.engine.model.jobs;

import java.time.Instant;

/**
 * Why a job waits or failed.
 *
 * @param word Slurm's word for it
 * @param message the same as a sentence, with the numbers
 */
public record Reason(String word, String message) {
  public static final Reason NONE = new Reason("", "");

  /** The same, said of one of a job's several partitions. */
  public Reason in(String partition) {
    return new Reason(word, "In partition " + partition + ": " + message);
  }

  /** A time as a message gives it: rounded down, as commands print times. */
  public static String time(long millis) {
    return Instant.ofEpochSecond(Math.floorDiv(millis, 1000)).toString();
  }
}
