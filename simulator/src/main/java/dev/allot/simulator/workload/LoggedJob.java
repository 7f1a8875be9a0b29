package dev.allot.simulator.workload;

/**
 * One job of a log. Times are in seconds from the log's start.
 *
 * @param run how long it really ran, which is within its limit and which no policy is told
 */
public record LoggedJob(
    long number,
    long submit,
    long run,
    int processors,
    long limit,
    long user,
    long group,
    String accountName) {
  public LoggedJob(
      long number, long submit, long run, int processors, long limit, long user, long group) {
    this(number, submit, run, processors, limit, user, group, "");
  }

  public String owner() {
    return "u" + user;
  }

  /** The first that the log gives of its account, its group and its user. */
  public String account() {
    return !accountName.isEmpty() ? accountName : group < 0 ? owner() : "g" + group;
  }
}
