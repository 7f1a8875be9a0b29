package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.agent.core.Times;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.JobStep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** A run's start and end as they are kept. Each is written with its time last. */
final class Journal {
  private static final String CAUSE_PREFIX = "END_CAUSE_";
  private static final String KILLED = "-9";

  private Journal() {}

  static RunReport parse(RunId id, byte[] bytes) {
    Map<String, String> fields = Fields.parse(bytes);
    RunReport.Builder report = RunReport.newBuilder().setId(id);
    String started = fields.get("started");
    if (started != null) {
      report.setStart(
          RunStart.newBuilder()
              .setTime(time(started))
              .setPort(
                  StepPort.newBuilder()
                      .setAddress(fields.getOrDefault("step_address", ""))
                      .setCredential(fields.getOrDefault("step_credential", "")))
              .setWorkDir(fields.getOrDefault("work_dir", ""))
              .setStdoutPath(fields.getOrDefault("stdout_path", ""))
              .setStderrPath(fields.getOrDefault("stderr_path", "")));
    }
    String ended = fields.get("ended");
    if (ended != null) {
      RunEnd.Builder end =
          report
              .getEndBuilder()
              .setTime(time(ended))
              .setCause(EndCause.valueOf(CAUSE_PREFIX + fields.get("cause")))
              .setNodeFault(fields.getOrDefault("fault", ""))
              .setByNode("1".equals(fields.get("by_node")))
              .setMessage(fields.getOrDefault("message", ""))
              .addAllSteps(steps(fields, ended));
      Optional.ofNullable(fields.get("exit_code"))
          .map(Integer::valueOf)
          .ifPresent(end::setExitCode);
      Optional.ofNullable(fields.get("signal")).map(Integer::valueOf).ifPresent(end::setSignal);
      if (fields.containsKey("peak_bytes")) {
        ToLongFunction<String> number = key -> Long.parseLong(fields.getOrDefault(key, "0"));
        end.getConsumptionBuilder()
            .setUserCpuTime(duration(number.applyAsLong("user_us")))
            .setSystemCpuTime(duration(number.applyAsLong("system_us")))
            .setPeakMemoryBytes(number.applyAsLong("peak_bytes"))
            .setMemoryKills((int) number.applyAsLong("memory_kills"));
      }
    }
    return report.build();
  }

  /** A step whose srun never told of its end was killed, with its tasks. */
  private static List<JobStep> steps(Map<String, String> fields, String runEnded) {
    List<JobStep> steps = new ArrayList<>();
    for (int number = 0; fields.containsKey("step." + number + ".started"); number++) {
      String key = "step." + number + ".";
      ToIntFunction<String> count = name -> Integer.parseInt(fields.getOrDefault(key + name, "0"));
      int status = Integer.parseInt(fields.getOrDefault(key + "status", KILLED));
      steps.add(
          JobStep.newBuilder()
              .setNumber(number)
              .setName(fields.getOrDefault(key + "name", ""))
              .setNodeList(fields.getOrDefault(key + "node_list", ""))
              .setNodes(count.applyAsInt("nodes"))
              .setTasks(count.applyAsInt("tasks"))
              .setCpus(count.applyAsInt("cpu_count"))
              .setStartTime(time(fields.getOrDefault(key + "started", runEnded)))
              .setEndTime(time(fields.getOrDefault(key + "ended", runEnded)))
              .setExitCode(Math.max(0, status))
              .setSignal(Math.max(0, -status))
              .build());
    }
    return steps;
  }

  private static Timestamp time(String millis) {
    return Times.timestamp(Instant.ofEpochMilli(Long.parseLong(millis)));
  }

  private static com.google.protobuf.Duration duration(long micros) {
    return com.google.protobuf.Duration.newBuilder()
        .setSeconds(micros / 1_000_000)
        .setNanos((int) (micros % 1_000_000 * 1000))
        .build();
  }

  /** The journal of a run that never started. */
  static byte[] of(RunEnd end) {
    Instant time = Instant.ofEpochSecond(end.getTime().getSeconds(), end.getTime().getNanos());
    return new Fields()
        .add("message", end.getMessage().replace('\0', ' '))
        .add("by_node", end.getByNode() ? 1 : 0)
        .add("cause", end.getCause().name().substring(CAUSE_PREFIX.length()))
        .add("ended", time.toEpochMilli())
        .bytes();
  }
}
