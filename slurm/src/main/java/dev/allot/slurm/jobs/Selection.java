package dev.allot.slurm.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.hosts.HostList;
import dev.allot.slurm.options.Arguments;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The jobs that a command's options choose.
 *
 * @param request what to ask the scheduler
 * @param nodes when not empty, only jobs on one of these
 * @param matchesNothing whether the options rule every job out, which a request cannot say
 */
public record Selection(ListJobsRequest request, Set<String> nodes, boolean matchesNothing) {
  private static final Pattern ID = Pattern.compile("\\+?0*(\\d{1,18})");
  private static final Pattern PART_OF_JOB = Pattern.compile("\\d+[_.+].+");

  /**
   * Adds the filters that the commands name alike (name, partition, account, nodelist) to a
   * request.
   *
   * @param states the states to choose from
   */
  public static Selection of(
      Arguments arguments, ListJobsRequest.Builder request, List<JobState> states) {
    request
        .addAllStates(states)
        .addAllNames(arguments.items("name", "jobname"))
        .addAllPartitions(arguments.items("partition"))
        .addAllAccounts(arguments.items("account", "accounts"));
    Set<String> nodes = new HashSet<>();
    if (!arguments.items("nodelist").isEmpty()) {
      nodes.addAll(HostList.expand(arguments.last("nodelist").orElseThrow()));
    }
    return new Selection(request.build(), nodes, states.isEmpty());
  }

  /**
   * Reads ids, without repeats.
   *
   * @param complaint how the command starts its message about a word that is no id
   */
  public static List<String> ids(List<String> words, String complaint) {
    Set<String> ids = new LinkedHashSet<>();
    for (String word : words) {
      Matcher id = ID.matcher(word);
      if (id.matches() && !id.group(1).equals("0")) {
        ids.add(id.group(1));
      } else if (PART_OF_JOB.matcher(word).matches()) {
        throw new RefusalException(
            "not supported: the array task or step "
                + SyntaxException.quote(word)
                + "; give a job's number alone");
      } else {
        throw new SyntaxException(complaint + Printable.line(word));
      }
    }
    return List.copyOf(ids);
  }

  /** The items of operands that may each be a list with commas. */
  public static List<String> operandItems(Arguments arguments) {
    return arguments.operands().stream()
        .flatMap(word -> Arrays.stream(word.text().strip().split("\\s*,\\s*|\\s+", -1)))
        .toList();
  }

  /** Refuses --clusters unless it means this cluster, the only one. */
  public static void requireOneCluster(Arguments arguments) {
    if (!arguments.items("clusters").stream().allMatch("all"::equalsIgnoreCase)) {
      Arguments.refuse(List.of("--clusters other than all"));
    }
  }

  /** Applies the filter that the scheduler does not. */
  public boolean keeps(Job job) {
    return nodes.isEmpty() || !Collections.disjoint(nodes, JobFacts.nodeNames(job));
  }
}
