package dev.allot.platform.limits;

/** The limits on load. Their names label the counter of refusals. */
enum Limit {
  RATE,
  CALLS,
  STREAMS,
  MEMORY,
  UPLOAD_TIME,
  CONNECTIONS
}
