package dev.allot.client.apply;

import dev.allot.slurm.SyntaxException;

/**
 * A document is malformed or contradicts another. The message begins with its place in the file.
 */
public final class DocumentException extends SyntaxException {
  private final String problem;

  DocumentException(String place, String separator, String problem) {
    super(place + separator + problem);
    this.problem = problem;
  }

  /** The message without the place, for a document that did not come from a file. */
  public String problem() {
    return problem;
  }
}
