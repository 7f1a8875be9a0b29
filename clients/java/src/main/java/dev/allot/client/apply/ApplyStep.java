package dev.allot.client.apply;

import java.util.List;

/** One call of a plan. Its documents have already been compared with the cluster. */
interface ApplyStep {
  /** How an error message refers to this step. */
  String subject();

  /** What {@link #send} would change. */
  List<ApplyOutcome> preview();

  List<ApplyOutcome> send();
}
