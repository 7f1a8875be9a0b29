package dev.allot.cli.submit;

import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.submit.sbatch.RejectionWords;

/**
 * Why a job was not taken, in two parts.
 *
 * @param cause the cause and the fix, or empty if the verdict holds them
 * @param verdict Slurm's words where it has some, since clients match them
 */
public record Rejection(String cause, String verdict) {
  public static Rejection of(ApiException failure) {
    String message = failure.getMessage();
    String verdict = failure.isOutage() ? RejectionWords.OUTAGE : RejectionWords.ofRefusal(message);
    return verdict.isEmpty()
        ? new Rejection("", message)
        : new Rejection(RejectionWords.cause(message), verdict);
  }

  /** Throws a refusal again if Slurm has no verdict on it. */
  public static Rejection of(RefusalException refusal) {
    if (refusal.verdict().isEmpty()) {
      throw refusal;
    }
    return new Rejection(String.valueOf(refusal.getMessage()), refusal.verdict());
  }

  /** Prints the cause, and gives the command's last line. */
  public String tell(Shell shell, String lead) {
    if (!cause.isEmpty()) {
      shell.error(cause);
    }
    return lead + ": " + verdict;
  }
}
