package dev.allot.cli.documents;

import java.util.List;

/** Documents that have been compared with the cluster, and are sent together. */
interface Step {
  /** What an error names. */
  String subject();

  /** What sending would bring about. */
  List<Outcome> foresee();

  List<Outcome> send();
}
