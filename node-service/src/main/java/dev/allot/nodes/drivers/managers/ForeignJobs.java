package dev.allot.nodes.drivers.managers;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import dev.allot.nodes.drivers.managers.formats.WikiRecord;
import dev.allot.slurm.Printable;
import java.time.Instant;
import java.util.List;

/** Converts a job that was found in a manager into a submission for the scheduler. */
final class ForeignJobs {
  private static final int MAX_NAME = 200;

  private ForeignJobs() {}

  static SubmitJobRequest request(String manager, ReportedJob job, ManagerSettings settings) {
    SubmitJobRequest.Builder request =
        SubmitJobRequest.newBuilder()
            .setScript("#!/bin/sh\n# The script is with the job's manager.\nexit 1\n")
            .setIgnoreDirectives(true)
            .setName(
                Printable.line(
                    job.name().isEmpty()
                        ? job.id()
                        : job.name().substring(0, Math.min(job.name().length(), MAX_NAME))))
            .setComment(Printable.line("Job %s of manager %s".formatted(job.id(), manager)));
    WikiRecord record = job.record();
    if (record.text("IWD").startsWith("/")) {
      request.setWorkDir(record.text("IWD"));
    }
    if (!record.text("ACCOUNT").isEmpty()) {
      request.setAccount(record.text("ACCOUNT"));
    }
    if (!record.text("QOS").isEmpty()) {
      request.setQos(record.text("QOS"));
    }
    if (job.limitSeconds() > 0) {
      request.setTimeLimit(Durations.fromSeconds(job.limitSeconds()));
    }
    ResourceRequest.Builder resources = request.getResourcesBuilder();
    if (job.memoryMib() > 0) {
      resources.setMemoryPerCpuMib(job.memoryMib());
    }
    if (job.hasStarted()) {
      resources.setTasks(job.hosts().values().stream().mapToInt(Integer::intValue).sum());
      return request.build();
    }
    if (job.tasks() > 0) {
      resources.setTasks(job.tasks());
    }
    if (job.nodes() > 0) {
      resources.setNodes(job.nodes());
    }
    if (job.tasksPerNode() > 0) {
      resources.setTasksPerNode(job.tasksPerNode());
    }
    if (!record.list("RFEATURES").isEmpty()) {
      resources.setConstraint(String.join("&", record.list("RFEATURES")));
    }
    if (!record.list("HOSTLIST").isEmpty()) {
      resources.setNodeList(String.join(",", record.list("HOSTLIST")));
    }
    long begin =
        Math.max(
            job.notBefore(),
            settings.leastEligibleTime().isZero()
                ? 0
                : (job.queued() > 0 ? job.queued() : Instant.now().getEpochSecond())
                    + settings.leastEligibleTime().toSeconds());
    if (begin > 0) {
      request.getBeginTimeBuilder().setSeconds(begin);
    }
    return request.build();
  }

  static List<NodeShare> shares(ReportedJob job) {
    return job.hosts().entrySet().stream()
        .map(
            host ->
                NodeShare.newBuilder()
                    .setNode(host.getKey())
                    .setTasks(host.getValue())
                    .setResources(
                        Quantities.newBuilder()
                            .setCpus(host.getValue())
                            .setMemoryMib(job.memoryMib() * host.getValue()))
                    .build())
        .toList();
  }
}
