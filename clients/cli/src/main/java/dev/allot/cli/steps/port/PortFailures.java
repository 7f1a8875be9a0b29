package dev.allot.cli.steps.port;

/** Puts into words what a node could not do. The node sends a cause, a subject and errno's text. */
public final class PortFailures {
  private PortFailures() {}

  public static String describe(StepFrame failure) {
    String[] parts = (failure.text() + "\0\0").split("\0", -1);
    String subject = parts[1];
    String errno = parts[2];
    return switch (parts[0]) {
      case "credential" -> "the credential is not this job's; run srun from within the job";
      case "step" -> "that step is not running";
      case "request" ->
          "the node does not take that request; the job may have its salloc or srun already";
      case "plain" ->
          "the node takes only encrypted calls from other hosts; use the job's whole credential";
      case "confine" -> "cannot hold the step to its CPUs, memory and GPUs: " + errno;
      case "owner" -> subject;
      case "listen" -> "cannot listen for the tasks' PMIx or X11 calls: " + errno;
      case "terminal" -> "cannot open a terminal: " + errno;
      case "open" -> "cannot open " + subject + ": " + errno;
      case "stream" ->
          "cannot make a task's streams: " + errno + "; start fewer tasks on each node";
      case "fork" -> "cannot start a task: " + errno;
      case "chdir" ->
          "cannot enter " + subject + ": " + errno + "; choose another directory with --chdir";
      default -> parts[0];
    };
  }
}
