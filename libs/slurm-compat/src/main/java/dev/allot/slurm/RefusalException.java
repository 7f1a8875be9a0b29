package dev.allot.slurm;

/** Text that parses but cannot be obeyed. Like Slurm's, sbatch has another exit status for it. */
public final class RefusalException extends SyntaxException {
  private final String verdict;

  public RefusalException(String message) {
    this(message, "");
  }

  public RefusalException(String message, String verdict) {
    super(message);
    this.verdict = verdict;
  }

  /** The words by which clients know such a refusal of a job, or empty if there are none. */
  public String verdict() {
    return verdict;
  }
}
