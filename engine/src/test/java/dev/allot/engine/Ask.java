package dev.allot.engine;

import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobSpecBuilder;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A job as a test asks for it: one CPU for an hour, unless told otherwise. */
public final class Ask {
  private String owner = "ada";
  private int nodes;
  private int maxNodes;
  private int tasks;
  private int tasksPerNode;
  private int cpusPerTask;
  private Request.Memory memory = Request.Memory.UNSTATED;
  private Request.Gpus gpus = Request.Gpus.NONE;
  private boolean exclusive;
  private Resources licences = Resources.NONE;
  private Constraints constraints = Constraints.NONE;
  private Dependencies dependencies = Dependencies.NONE;
  private ArrayProgress array;
  private final List<Consumer<JobSpecBuilder>> edits = new ArrayList<>();

  public static Ask job() {
    return new Ask().seconds(3600);
  }

  public Ask by(String value) {
    owner = value;
    return this;
  }

  public Ask nodes(int value) {
    nodes = value;
    return this;
  }

  public Ask upTo(int value) {
    maxNodes = value;
    return this;
  }

  public Ask tasks(int value) {
    tasks = value;
    return this;
  }

  public Ask tasksPerNode(int value) {
    tasksPerNode = value;
    return this;
  }

  public Ask cpus(int value) {
    cpusPerTask = value;
    return this;
  }

  public Ask constrained(Constraints value) {
    constraints = value;
    return this;
  }

  public Ask memory(Request.Memory.Per per, long mib) {
    memory = new Request.Memory(per, mib);
    return this;
  }

  public Ask gpus(Request.Gpus.Scope per, int count, String type) {
    gpus = new Request.Gpus(per, count, type);
    return this;
  }

  public Ask exclusive() {
    exclusive = true;
    return this;
  }

  public Ask licence(String name, int count) {
    licences = licences.plus(name, count);
    return this;
  }

  public Ask on(String... listed) {
    return constrained(
        new Constraints(Constraints.Features.ANY, Set.of(listed), Set.of(), 0, 0, 0));
  }

  public Ask array(int first, int last, int throttle) {
    array = ArrayProgress.of(new IndexSet(List.of(new IndexSet.Range(first, last, 1))), throttle);
    return this;
  }

  public Ask after(Dependencies.Kind kind, long parent) {
    return depending(
        new Dependencies(
            List.of(Dependencies.Term.open(kind, parent, IndexSet.NONE, 0)), false, false));
  }

  public Ask depending(Dependencies value) {
    dependencies = value;
    return this;
  }

  public Ask cancelledIfNever() {
    return depending(new Dependencies(dependencies.terms(), dependencies.any(), true));
  }

  public Ask in(String... partitions) {
    return with(spec -> spec.partitions(List.of(partitions)));
  }

  public Ask account(String name) {
    return with(spec -> spec.account(name));
  }

  public Ask qos(String name) {
    return with(spec -> spec.qos(name));
  }

  public Ask seconds(long limit) {
    return with(spec -> spec.limitSeconds(limit));
  }

  public Ask requeue(JobSpec.Requeue requeue) {
    return with(spec -> spec.requeue(requeue));
  }

  public Ask timing(long beginMillis, long deadlineMillis, long minSeconds) {
    return with(spec -> spec.timing(new JobSpec.Timing(beginMillis, deadlineMillis, minSeconds)));
  }

  public Ask with(Consumer<JobSpecBuilder> edit) {
    edits.add(edit);
    return this;
  }

  public Event.Submission submission() {
    Request request =
        new Request(
            nodes,
            maxNodes,
            tasks,
            tasksPerNode,
            cpusPerTask,
            memory,
            gpus,
            exclusive,
            licences,
            constraints,
            Request.Cpus.BY_TASKS,
            Resources.NONE,
            false);
    JobSpecBuilder spec = JobSpec.of(owner, request).with();
    edits.forEach(edit -> edit.accept(spec));
    return new Event.Submission(spec.build(), false, dependencies, array, false);
  }

  /** An update to this job's values. */
  public Event.Update update(Event.Field... fields) {
    return new Event.Update(
        Set.of(fields), submission().spec(), dependencies, array == null ? 0 : array.throttle());
  }
}
