package dev.allot.agent.spool;

import dev.allot.agent.limits.DeviceAssigner;
import dev.allot.agent.limits.Gpu;
import dev.allot.api.internal.v1.Allocation;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.submit.tasks.NodeDevices;
import dev.allot.slurm.values.HostList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes what a run's supervisor needs for its steps into the launch record. */
final class StepRecord {
  private static final int SECRET_BYTES = 24;
  private static final SecureRandom RANDOM = new SecureRandom();

  private StepRecord() {}

  static void add(FieldRecord fields, Run run, StepSetup setup, DeviceAssigner.Grant grant) {
    Job job = run.getLaunch().getJob();
    List<String> gpuTypes = grant.gpus().stream().map(Gpu::type).toList();
    StepPort.Builder details = StepPort.newBuilder().addAllGpuTypes(gpuTypes);
    if (!run.getHolds() && job.getComponent().getOffset() > 0) {
      details.putAllVariables(JobEnvironment.ofComponent(job));
    }
    Allocation allocation =
        Allocation.newBuilder()
            .setJob(job)
            .addAllOtherPorts(run.getOtherPortsList())
            .addAllGpuTypes(gpuTypes)
            .addAllComponentPorts(run.getComponentPortsList())
            .build();
    fields
        .add("holds", run.getHolds() ? 1 : 0)
        .add("step_host", setup.host())
        .add("step_credential", credential(run, setup))
        .add("step_details", Base64.getEncoder().encodeToString(details.build().toByteArray()))
        .add("allocation", Base64.getEncoder().encodeToString(allocation.toByteArray()));
    StepSetup.Certificate certificate = setup.certificate();
    if (certificate != null) {
      fields.add("tls_certificate", certificate.encoded()).add("tls_key", certificate.key());
    }
    StepSetup.Helper helper = setup.helper();
    if (helper != null) {
      fields
          .add("helper_program", helper.home().resolve("libexec/allot-launch").toString())
          .add("helper_java", helper.java().toString())
          .add("helper_version", helper.version());
    }
    addDevices(fields, setup, grant);
  }

  private static String credential(Run run, StepSetup setup) {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    String nodes = HostList.compress(run.getSharesList().stream().map(NodeShare::getNode).toList());
    return String.join(
            "/",
            RunFile.stem(run.getId()),
            run.getLaunch().getJob().getOwner(),
            nodes,
            HexFormat.of().formatHex(secret))
        + (setup.certificate() == null ? "" : "/" + setup.certificate().fingerprint());
  }

  private static void addDevices(FieldRecord fields, StepSetup setup, DeviceAssigner.Grant grant) {
    grant
        .cpuSlots()
        .forEach(
            cpu ->
                fields.add(
                    "cpu_slot",
                    cpu.threads().stream().map(String::valueOf).collect(Collectors.joining(","))));
    boolean denies =
        grant.cgroup() != null && grant.gpus().stream().allMatch(gpu -> Files.exists(gpu.device()));
    for (int slot = 0; denies && slot < grant.gpus().size(); slot++) {
      for (Path file : grant.gpus().get(slot).files().stream().filter(Files::exists).toList()) {
        fields.add("gpu_file", slot + ":" + file);
      }
    }
    new NodeDevices(
            Map.of(),
            grant.cpuSlots(),
            grant.gpuSlots(),
            denies,
            setup.hasPmix(),
            setup.apptainer())
        .fields()
        .forEach(field -> fields.add("told", field));
  }
}
