package dev.allot.engine.model.accounts;

import dev.allot.engine.model.resources.Request;

/**
 * Which of the two fair-share orders a job belongs to. Jobs with GPUs are charged and ranked apart
 * from those without.
 */
public enum Ranking {
  /** In core-equivalents. */
  CPU,
  /** In RGU-equivalents. */
  GPU;

  public static Ranking of(Request request) {
    return request.gpus().count() > 0 ? GPU : CPU;
  }

  public String unit() {
    return this == CPU ? "core" : "RGU";
  }
}
