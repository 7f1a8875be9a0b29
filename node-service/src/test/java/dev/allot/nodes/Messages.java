package dev.allot.nodes;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Heartbeat;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.internal.v1.Synced;

/** The messages that schedulers and agents send. */
public final class Messages {
  public static final AttachRequest HEARTBEAT =
      AttachRequest.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()).build();

  private Messages() {}

  public static RunId id(long job) {
    return RunId.newBuilder().setJob(job).setAttempt(1).build();
  }

  /** A run with one CPU on each node. */
  public static Run run(long job, String... nodes) {
    Run.Builder run = Run.newBuilder().setId(id(job)).setLaunch(Launch.getDefaultInstance());
    for (String node : nodes) {
      run.addSharesBuilder().setNode(node).getResourcesBuilder().setCpus(1);
    }
    return run.build();
  }

  public static RunReport started(long job) {
    return RunReport.newBuilder().setId(id(job)).setStart(RunStart.getDefaultInstance()).build();
  }

  public static RunReport ended(long job, EndCause cause) {
    return started(job).toBuilder().setEnd(RunEnd.newBuilder().setCause(cause)).build();
  }

  /** The hello of a node with two CPUs. */
  public static Hello.Builder hello(String node) {
    return Hello.newBuilder().setNode(node).setSpoolId("spool").setCpus(2).setMemoryMib(1024);
  }

  public static AttachRequest say(Hello.Builder hello) {
    return AttachRequest.newBuilder().setHello(hello).build();
  }

  public static AttachRequest say(RunReport report) {
    return AttachRequest.newBuilder().setReport(report).build();
  }

  public static AttachRequest forgotten(long job) {
    return AttachRequest.newBuilder().setForgotten(id(job)).build();
  }

  public static ControlRequest put(long epoch, Run run) {
    return ControlRequest.newBuilder().setEpoch(epoch).setPut(run).build();
  }

  public static ControlRequest drop(long epoch, long job) {
    return ControlRequest.newBuilder().setEpoch(epoch).setDrop(id(job)).build();
  }

  public static ControlRequest synced(long epoch) {
    return ControlRequest.newBuilder().setEpoch(epoch).setSynced(Synced.newBuilder()).build();
  }
}
