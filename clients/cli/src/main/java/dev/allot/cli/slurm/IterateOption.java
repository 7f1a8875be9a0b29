package dev.allot.cli.slurm;

import dev.allot.cli.shell.Shell;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.Counts;
import java.time.Duration;
import java.util.function.IntSupplier;

/** Repeats the listing of squeue or sinfo, as --iterate asks. */
final class IterateOption {
  private IterateOption() {}

  /** Prints once or, with the option, until that fails or nobody reads. */
  static int run(Shell shell, Arguments arguments, IntSupplier listing) {
    int seconds = arguments.last("iterate").map(text -> Counts.parse(text, 1)).orElse(0);
    int status = listing.getAsInt();
    while (seconds > 0 && status == 0 && !shell.out().checkError()) {
      try {
        Thread.sleep(Duration.ofSeconds(seconds));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        break;
      }
      shell.out().println();
      status = listing.getAsInt();
    }
    return status;
  }
}
