package dev.allot.simulator.workload;

/**
 * One job of a log. Times are in seconds from the log's start.
 *
 * @param run how long it really ran, which is within its limit and which no policy is told
 */
public record LoggedJob(
    long number, long submit, long run, int processors, long limit, long user, long group) {
  public String owner() {
    return "u" + user;
  }

  /** Its group or, if the log gives none, its user. */
  public String account() {
    return group < 0 ? owner() : "g" + group;
  }
}
