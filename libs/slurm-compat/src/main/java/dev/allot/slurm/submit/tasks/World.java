package dev.allot.slurm.submit.tasks;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** All the tasks that one srun starts, numbered through the components of its step. */
public final class World {
  /**
   * The tasks of one component on one node. To MPI it is a node of its own.
   *
   * @param index its place among all of them, which is SLURM_NODEID
   * @param component the index of its step, which is MPI's number of the application
   * @param ranks in the whole world
   */
  public record Member(
      int index, int component, PlacedStep step, StepLayout.Part part, List<Integer> ranks) {
    public String node() {
      return part.node();
    }

    /** A file's name for one of its tasks, still relative if the pattern is. */
    public String path(String pattern, int local) {
      return FilePattern.expand(
          pattern,
          step.job(),
          new FilePattern.Task(step.number(), index, node(), ranks.get(local)));
    }
  }

  private final List<PlacedStep> steps;
  private final List<Member> members = new ArrayList<>();
  private final int[] memberOfRank;
  private final String nodeList;
  private final String tasksPerNode;

  public World(List<PlacedStep> steps) {
    this.steps = List.copyOf(steps);
    long tasks = steps.stream().mapToLong(step -> step.layout().taskCount()).sum();
    if (tasks > StepRequest.MAX_TASKS) {
      throw new RefusalException("a step has at most %,d tasks".formatted(StepRequest.MAX_TASKS));
    }
    memberOfRank = new int[(int) tasks];
    int before = 0;
    for (int component = 0; component < steps.size(); component++) {
      PlacedStep step = steps.get(component);
      int first = before;
      for (StepLayout.Part part : step.layout().parts()) {
        List<Integer> ranks = part.ranks().stream().map(rank -> first + rank).toList();
        ranks.forEach(rank -> memberOfRank[rank] = members.size());
        members.add(new Member(members.size(), component, step, part, ranks));
      }
      before += step.layout().taskCount();
    }
    nodeList = HostList.compress(members.stream().map(Member::node).toList());
    tasksPerNode =
        Counts.runLengths(members.stream().map(member -> member.ranks().size()).toList());
  }

  /** The id of its first component. */
  public String name() {
    return steps.getFirst().name();
  }

  public List<PlacedStep> steps() {
    return steps;
  }

  public List<Member> members() {
    return Collections.unmodifiableList(members);
  }

  public int size() {
    return memberOfRank.length;
  }

  public Member memberOf(int rank) {
    return members.get(memberOfRank[rank]);
  }

  /** For each rank, the index of its member. */
  public int[] memberOfRanks() {
    return memberOfRank.clone();
  }

  public String nodeList() {
    return nodeList;
  }

  /** As in "2(x3),1". */
  public String tasksPerNode() {
    return tasksPerNode;
  }

  /** A name that no other member has, for MPI, which keeps shared memory under it. */
  public String hostName(Member member) {
    return member.component() == 0 ? member.node() : "c" + member.component() + "-" + member.node();
  }
}
