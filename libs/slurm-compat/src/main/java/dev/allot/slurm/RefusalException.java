package dev.allot.slurm;

/** Input that is well formed but cannot be obeyed. As in Slurm, sbatch then exits with 1. */
public final class RefusalException extends SyntaxException {
  private final String verdict;

  public RefusalException(String message) {
    this(message, "");
  }

  public RefusalException(String message, String verdict) {
    super(message);
    this.verdict = verdict;
  }

  /** Slurm's fixed message for this refusal of a job, or empty if it has none. */
  public String verdict() {
    return verdict;
  }
}
