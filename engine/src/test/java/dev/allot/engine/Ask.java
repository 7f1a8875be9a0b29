package dev.allot.engine;

import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.Paths;
import dev.allot.engine.resources.Request;

/** A job as a test asks for it: one CPU for an hour, unless told otherwise. */
public final class Ask {
  private String owner = "ada";
  private String partition = "";
  private int nodes;
  private int tasks;
  private int tasksPerNode;
  private int cpusPerTask;
  private Request.Memory memory = Request.Memory.UNSTATED;
  private Request.Gpus gpus = Request.Gpus.NONE;
  private boolean exclusive;
  private long limitSeconds = 3600;
  private JobSpec.Requeue requeue = JobSpec.Requeue.IF_KNOWN_DEAD;

  public static Ask job() {
    return new Ask();
  }

  public Ask by(String value) {
    owner = value;
    return this;
  }

  public Ask in(String value) {
    partition = value;
    return this;
  }

  public Ask nodes(int value) {
    nodes = value;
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

  public Ask seconds(long value) {
    limitSeconds = value;
    return this;
  }

  public Ask requeue(JobSpec.Requeue value) {
    requeue = value;
    return this;
  }

  public Request request() {
    return new Request(nodes, tasks, tasksPerNode, cpusPerTask, memory, gpus, exclusive);
  }

  public Event.Submission submission() {
    JobSpec.Payload payload = new JobSpec.Payload("", "script", "call", new Paths("", "", ""));
    return new Event.Submission(
        new JobSpec(
            owner, "default", partition, request(), limitSeconds, requeue, "job", "", payload),
        false);
  }
}
