package dev.allot.platform.limits;

/** The limits on load. Their names are the labels of the metric that counts refused calls. */
enum Limit {
  RATE,
  CALLS,
  STREAMS,
  MEMORY,
  UPLOAD_TIME,
  CONNECTIONS
}
