package dev.allot.slurm.jobs;

import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobAction;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.JobRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The jobs that a command's options select, as a request and further local filters.
 *
 * @param request what to ask the scheduler
 * @param nodes when not empty, only jobs on one of these
 * @param states of the rows to show; the request may ask for more
 */
public record JobSelection(
    ListJobsRequest request, NamedJobs named, Set<String> nodes, List<JobState> states) {
  private static final Pattern ID = Pattern.compile("\\+?0*(\\d{1,18})");
  private static final Pattern TASKS = Pattern.compile("\\d+_[^.]+");
  private static final Pattern PART_OF_JOB = Pattern.compile("\\d+(?:[_+]\\d+)?\\..+");
  private static final Pattern SEPARATOR = Pattern.compile("\\[[^\\[\\]]*+]|(\\s*+,\\s*+|\\s++)");

  /**
   * Adds the filters that the commands name alike (name, partition, account, QOS, reservation,
   * nodelist) to a request.
   *
   * @param states the states to choose from
   */
  public static JobSelection of(
      Arguments arguments, ListJobsRequest.Builder request, List<JobState> states) {
    NamedJobs named = new NamedJobs(request.getIdsList());
    // An array in any state may hold tasks that were cancelled before they started.
    boolean anyState = states.contains(JobState.JOB_STATE_CANCELLED);
    request
        .clearIds()
        .addAllIds(named.listed())
        .addAllStates(anyState ? JobStates.parse(List.of("all")) : states)
        .addAllQos(arguments.items("qos"))
        .addAllReservations(arguments.items("reservation"))
        .addAllNames(arguments.items("name", "jobname"))
        .addAllPartitions(arguments.items("partition"))
        .addAllAccounts(arguments.items("account", "accounts"));
    Set<String> nodes = new HashSet<>();
    if (!arguments.items("nodelist").isEmpty()) {
      nodes.addAll(HostList.expand(arguments.last("nodelist").orElseThrow()));
    }
    return new JobSelection(request.build(), named, nodes, states);
  }

  /** One job, task or array in these states. */
  public static JobSelection of(String id, List<JobState> states) {
    return of(List.of(id), states);
  }

  /** These jobs, or all if none is named, in these states. */
  public static JobSelection of(List<String> ids, List<JobState> states) {
    return of(
        new Arguments(List.of(), List.of()), ListJobsRequest.newBuilder().addAllIds(ids), states);
  }

  /** An action on all jobs that a list with these filters would hold. */
  public static BatchControlJobsRequest.Builder batch(JobAction action, ListJobsRequest filter) {
    return BatchControlJobsRequest.newBuilder()
        .setAction(action)
        .addAllOwners(filter.getOwnersList())
        .addAllAccounts(filter.getAccountsList())
        .addAllPartitions(filter.getPartitionsList())
        .addAllQos(filter.getQosList())
        .addAllReservations(filter.getReservationsList())
        .addAllNames(filter.getNamesList())
        .addAllStates(filter.getStatesList());
  }

  /** Whether the options exclude every job. A request cannot express that. */
  public boolean matchesNothing() {
    return states.isEmpty();
  }

  /**
   * Reads ids of jobs (12) and of array tasks (12_3, 12_[1-5]), without repeats.
   *
   * @param complaint how the command starts its message about a word that is no id
   */
  public static List<String> ids(List<String> words, String complaint) {
    Set<String> ids = new LinkedHashSet<>();
    for (String word : words) {
      Matcher id = ID.matcher(word);
      if (id.matches() && !id.group(1).equals("0")) {
        ids.add(id.group(1));
      } else if (TASKS.matcher(word).matches()) {
        ids.add(JobRef.parse(word).toString());
      } else if (JobRef.component(word).isPresent()) {
        ids.add(word);
      } else if (PART_OF_JOB.matcher(word).matches()) {
        throw new RefusalException(
            SyntaxException.quote(word) + " is a step; give a job's number alone");
      } else {
        throw new SyntaxException(complaint + Printable.line(word));
      }
    }
    return List.copyOf(ids);
  }

  /** The ids in the operands and in this option, each of which may be a list. */
  public static List<String> idWords(Arguments arguments, String option) {
    List<String> lists = new ArrayList<>();
    if (!arguments.items(option).isEmpty()) {
      lists.add(String.join(",", arguments.items(option)));
    }
    arguments.operands().forEach(word -> lists.add(word.text()));
    return split(lists);
  }

  /** Splits lists at commas and blanks, except for those among an array's tasks. */
  public static List<String> split(List<String> lists) {
    List<String> words = new ArrayList<>();
    for (String raw : lists) {
      String list = raw.strip();
      int start = 0;
      for (Matcher match = SEPARATOR.matcher(list); match.find(); ) {
        if (match.group(1) != null) {
          words.add(list.substring(start, match.start()));
          start = match.end();
        }
      }
      words.add(list.substring(start));
    }
    return words;
  }

  /** The same with each owner that is given as a number replaced by a name. */
  public JobSelection withNames(UnixUsers users) {
    List<String> owners =
        request.getOwnersList().stream()
            .map(
                owner ->
                    owner.chars().allMatch(Character::isDigit)
                        ? users.part(owner, UnixUsers.Entry::name, owner)
                        : owner)
            .toList();
    return new JobSelection(
        request.toBuilder().clearOwners().addAllOwners(owners).build(), named, nodes, states);
  }

  /**
   * Applies the filters that the scheduler does not. Arrays and tasks are left to {@link
   * ArrayRows}.
   */
  public boolean keeps(Job job) {
    return job.hasArray() || job.hasTask() || shows(job);
  }

  public boolean shows(Job row) {
    return states.contains(row.getState())
        && named.includes(row)
        && (nodes.isEmpty() || !Collections.disjoint(nodes, JobFacts.nodeNames(row)));
  }
}
