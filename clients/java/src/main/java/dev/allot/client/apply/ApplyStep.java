package dev.allot.client.apply;

import java.util.List;

/** Documents that have been compared with the cluster, and are sent together. */
interface ApplyStep {
  /** What an error names. */
  String subject();

  /** What sending would bring about. */
  List<ApplyOutcome> preview();

  List<ApplyOutcome> send();
}
