package dev.allot.slurm;

/** Text that parses but cannot be obeyed. Like Slurm's, sbatch has another exit status for it. */
public final class RefusalException extends SyntaxException {
  public RefusalException(String message) {
    super(message);
  }
}
