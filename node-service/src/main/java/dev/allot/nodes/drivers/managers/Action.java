package dev.allot.nodes.drivers.managers;

import java.util.Locale;

/** Something that a manager can be asked to do. Each has a script or a URL of its own. */
enum Action {
  CLUSTER_QUERY,
  WORKLOAD_QUERY,
  LICENCE_QUERY,
  METRICS_QUERY,
  JOB_SUBMIT,
  JOB_START,
  JOB_CANCEL,
  JOB_MODIFY,
  JOB_SUSPEND,
  JOB_RESUME,
  JOB_REQUEUE,
  JOB_SIGNAL,
  NODE_POWER,
  NODE_MODIFY,
  SYSTEM_QUERY,
  SYSTEM_MODIFY;

  /** Its name in the settings. */
  String setting() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether it is called at each poll, with no arguments, and may print nothing. */
  boolean isPolled() {
    return compareTo(METRICS_QUERY) <= 0;
  }
}
