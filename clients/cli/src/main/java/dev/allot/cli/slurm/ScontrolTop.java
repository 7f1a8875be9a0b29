package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.options.Arguments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs "scontrol top", which puts jobs before their owner's others. It raises the nice values of
 * those others by as little as will do, so nobody else's job loses by it.
 */
record ScontrolTop(Shell shell) {
  private static final int MAX_CHANGED = 10_000;

  /** Enough that a little more age does not undo it. */
  private static final int MARGIN = 2;

  int run(List<String> words) {
    if (words.size() != 1) {
      throw new SyntaxException("top takes one list of jobs, such as 12,15");
    }
    JobsClient jobs = shell.client().jobs();
    List<Job> named = new ArrayList<>();
    for (String id : ScontrolJobs.ids(words.getFirst())) {
      Job job = jobs.get(id, JobView.JOB_VIEW_BRIEF);
      if (job.getState() != JobState.JOB_STATE_PENDING
          || JobFacts.isHeld(job)
          || (job.hasTask() && job.getId().equals(ArrayRows.arrayId(job)))) {
        throw new CommandException(
            "job "
                + id
                + " is held, is not pending, or is a task that waits within its array; name jobs or whole arrays that wait");
      }
      if (!named.isEmpty() && !areAlike(job, named.getFirst())) {
        throw new CommandException(
            "the jobs differ in owner, account, QOS or partition; name them in separate calls");
      }
      named.add(job);
    }
    Set<String> ids = named.stream().map(Job::getId).collect(Collectors.toSet());
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder()
            .setView(JobView.JOB_VIEW_BRIEF)
            .addOwners(named.getFirst().getOwner());
    List<Job> others =
        jobs
            .all(
                JobSelection.of(
                    new Arguments(List.of(), List.of()),
                    request,
                    List.of(JobState.JOB_STATE_PENDING)))
            .stream()
            .filter(
                job ->
                    areAlike(job, named.getFirst())
                        && !ids.contains(job.getId())
                        && !JobFacts.isHeld(job))
            .sorted(Comparator.comparingDouble(JobFacts::priority).reversed())
            .toList();
    Map<String, Integer> nices = new LinkedHashMap<>();
    double ceiling = Double.POSITIVE_INFINITY;
    for (Job job : named) {
      ceiling =
          JobFacts.priority(job) - lower(job, JobFacts.priority(job) - ceiling, nices) - MARGIN;
    }
    // The others all come down by the same amount, so that their own order stays.
    double excess = others.isEmpty() ? 0 : JobFacts.priority(others.getFirst()) - ceiling;
    others.forEach(job -> lower(job, excess, nices));
    if (nices.size() > MAX_CHANGED) {
      throw new CommandException(
          "over 10,000 jobs would have to make way; give them a nice value with allot update");
    }
    nices.forEach(
        (id, nice) ->
            jobs.update(Job.newBuilder().setId(id).setNice(nice).build(), List.of("nice")));
    return 0;
  }

  /** Notes the nice value that takes off so many points, and returns how many it takes. */
  private static int lower(Job job, double points, Map<String, Integer> nices) {
    int more = (int) Math.ceil(Math.max(0, points));
    if (more > 0) {
      nices.put(
          job.getId(),
          Math.clamp((long) job.getNice() + more, Integer.MIN_VALUE, Integer.MAX_VALUE));
    }
    return more;
  }

  private static boolean areAlike(Job one, Job other) {
    return Stream.<Function<Job, String>>of(
            Job::getOwner, Job::getAccount, Job::getQos, Job::getPartition)
        .allMatch(part -> part.apply(one).equals(part.apply(other)));
  }
}
