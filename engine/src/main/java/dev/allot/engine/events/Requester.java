package dev.allot.engine.events;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;

/**
 * The person who asks for a change to a job.
 *
 * @param administrator whether they control any job, as an operator does too
 * @param mayCoordinate whether being an account's coordinator counts
 * @param reason why they cancel, if they say
 */
public record Requester(String name, boolean administrator, boolean mayCoordinate, String reason) {
  public Requester(String name, boolean administrator, boolean mayCoordinate) {
    this(name, administrator, mayCoordinate, "");
  }

  public Requester saying(String why) {
    return new Requester(name, administrator, mayCoordinate, why);
  }

  public Requester(String name, boolean administrator) {
    this(name, administrator, true);
  }

  /** Whether the job is theirs to do this with. A coordinator only holds, releases and cancels. */
  public boolean controls(Job job, Event.Action action, Accounts accounts) {
    return administrator
        || name.equals(job.spec().owner())
        || (action instanceof Event.Verb verb && !verb.requeues() && coordinates(job, accounts));
  }

  /** The strongest hold that they may lift from a job that they control. */
  public Job.Hold rank(Job job, Accounts accounts) {
    if (administrator) {
      return Job.Hold.ADMINISTRATOR;
    }
    return coordinates(job, accounts) ? Job.Hold.COORDINATOR : Job.Hold.USER;
  }

  private boolean coordinates(Job job, Accounts accounts) {
    return mayCoordinate && accounts.coordinates(name, job.spec().account());
  }
}
