package dev.allot.cli.submit;

import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.submit.sbatch.RejectionWords;

/**
 * Says why a job was refused, in the two lines that Slurm's commands print.
 *
 * @param cause the cause and the fix, or empty if the verdict holds them
 * @param verdict Slurm's words where it has some, since clients match them
 */
public record JobRejection(String cause, String verdict) {
  public static JobRejection of(ApiException failure) {
    String message = failure.getMessage();
    String verdict = failure.isOutage() ? RejectionWords.OUTAGE : RejectionWords.ofRefusal(message);
    return verdict.isEmpty()
        ? new JobRejection("", message)
        : new JobRejection(RejectionWords.cause(message), verdict);
  }

  /** Rethrows the refusal if Slurm has no fixed message for it. */
  public static JobRejection of(RefusalException refusal) {
    if (refusal.verdict().isEmpty()) {
      throw refusal;
    }
    return new JobRejection(String.valueOf(refusal.getMessage()), refusal.verdict());
  }

  /** Prints the cause, and returns the line with which the command should fail. */
  public String tell(Shell shell, String lead) {
    if (!cause.isEmpty()) {
      shell.error(cause);
    }
    return lead + ": " + verdict;
  }
}
