package dev.allot.engine.jobs;

/**
 * Why a job waits or failed.
 *
 * @param word Slurm's word for it
 * @param message the same as a sentence, with the numbers
 */
public record Reason(String word, String message) {
  public static final Reason NONE = new Reason("", "");
}
