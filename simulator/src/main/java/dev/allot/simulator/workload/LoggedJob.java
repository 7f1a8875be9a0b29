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
    String accountName,
    JobDetails details) {
  public LoggedJob(
      long number, long submit, long run, int processors, long limit, long user, long group) {
    this(number, submit, run, processors, limit, user, group, "", JobDetails.NONE);
  }

  public String owner() {
    return details.userName().isEmpty() ? "u" + user : details.userName();
  }

  /** The first that the log gives of its account, its group and its user. */
  public String account() {
    return !accountName.isEmpty() ? accountName : group < 0 ? "u" + user : "g" + group;
  }

  /** The same job as a site takes it. It ends at its new limit, if that is shorter. */
  public LoggedJob with(long newLimit, String newAccount, JobDetails newDetails) {
    return new LoggedJob(
        number,
        submit,
        Math.min(run, newLimit),
        processors,
        newLimit,
        user,
        group,
        newAccount,
        newDetails);
  }
}
