package dev.allot.scheduler.api.slurmrest;

import com.google.rpc.Code;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.SignalJobRequest;
import dev.allot.gateway.RestError;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sacct.Sacct;
import dev.allot.slurm.commands.sdiag.Sdiag;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.json.ClusterJson;
import dev.allot.slurm.json.JobDescriptor;
import dev.allot.slurm.json.JobJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.json.JsonRecord;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Signals;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Answers one request to a route of slurmrestd. Users' numeric ids are left out, since only nodes
 * know them.
 */
record SlurmRoutes(
    PublicCalls calls, HttpServletRequest request, String parser, ZonedDateTime now) {
  /** Reads the request's body. */
  interface Body {
    Object read() throws IOException;
  }

  private static final Pattern NAMED =
      Pattern.compile("(slurm(?:db)?/(?:job|node|partition))/([^/]+)");

  /** The parameters of the history, with the options of sacct that they stand for. */
  private static final Map<String, String> HISTORY =
      Map.ofEntries(
          Map.entry("account", "accounts"),
          Map.entry("constraints", "constraints"),
          Map.entry("end_time", "endtime"),
          Map.entry("job_name", "name"),
          Map.entry("node", "nodelist"),
          Map.entry("partition", "partition"),
          Map.entry("qos", "qos"),
          Map.entry("reason", "reason"),
          Map.entry("start_time", "starttime"),
          Map.entry("state", "state"),
          Map.entry("step", "jobs"),
          Map.entry("users", "user"),
          Map.entry("wckey", "wckeys"),
          Map.entry("cluster", "clusters"));

  /** These ask for no fewer or other results than are given anyway. */
  private static final Set<String> HARMLESS =
      Set.of(
          "update_time",
          "flags",
          "disable_truncate_usage_time",
          "disable_wait_for_result",
          "whole_hetjob",
          "disable_whole_hetjob",
          "skip_steps");

  JsonAnswer answer(String path, Body body) throws IOException {
    Matcher named = NAMED.matcher(path);
    boolean hasName = named.matches() && !path.equals("slurm/job/submit");
    String name = hasName ? named.group(2) : "";
    Instant moment = now.toInstant();
    return switch (request.getMethod() + " " + (hasName ? named.group(1) + "/*" : path)) {
      case "GET slurm/ping", "GET slurmdb/ping" -> ping();
      case "GET slurm/diag" -> new Sdiag(calls.scheduler(), now).json();
      case "POST slurm/job/submit" -> submit(JobDescriptor.read(body.read(), now));
      case "GET slurm/jobs" -> JobJson.answer(queue(List.of()), UnixUsers.NONE, moment);
      case "GET slurm/jobs/state" -> JobJson.states(queue(ids(parameter("job_id"))));
      case "GET slurm/job/*" ->
          JobJson.answer(found(queue(ids(List.of(name))), name), UnixUsers.NONE, moment);
      case "DELETE slurm/job/*" -> cancel(name);
      case "GET slurm/nodes" -> ClusterJson.nodes(calls.nodes(), calls::holding, moment);
      case "GET slurm/node/*" ->
          ClusterJson.nodes(List.of(calls.node(name)), calls::holding, moment);
      case "GET slurm/partitions" ->
          ClusterJson.partitions(calls.partitions(), calls.nodes(), moment);
      case "GET slurm/partition/*" ->
          ClusterJson.partitions(List.of(calls.partition(name)), calls.nodes(), moment);
      case "GET slurm/reservations" ->
          ClusterJson.reservations(calls.reservations(), calls.nodes(), now);
      case "GET slurm/licenses" ->
          ClusterJson.licences(calls.policy().getLicencesMap(), calls.holding(), moment);
      case "GET slurmdb/jobs" -> history(List.of());
      case "GET slurmdb/job/*" -> history(List.of("--jobs=" + name));
      default ->
          throw RestError.of(
              501,
              Code.UNIMPLEMENTED,
              "this route of slurmrestd is not served; docs/building/slurmrestd.md lists those that are");
    };
  }

  private JsonAnswer ping() {
    long began = System.nanoTime();
    calls.partitions();
    return ClusterJson.ping(
        request.getServerName(), true, Duration.ofNanos(System.nanoTime() - began), parser);
  }

  private JsonAnswer submit(JobDescriptor.Read read) {
    Job job = calls.jobs().submitJob(read.request());
    JsonAnswer answer =
        new JsonAnswer(
            new JsonRecord()
                .set("job_id", Long.parseLong(job.getId()))
                .set("step_id", "batch")
                .set("job_submit_user_msg", ""));
    Stream.concat(read.warnings().stream(), job.getWarningsList().stream())
        .distinct()
        .forEach(warning -> answer.warning(warning, "job"));
    return answer;
  }

  /** Jobs that have ended stay for a few minutes, unless they are named. */
  private List<Job> queue(List<String> ids) {
    ListJobsRequest.Builder wanted = ListJobsRequest.newBuilder().addAllIds(ids);
    if (ids.isEmpty()) {
      wanted.setSince(DateTimes.timestamp(now.minus(Squeue.ENDED_JOB_AGE)));
    }
    return calls.jobs(
        JobSelection.of(
            new Arguments(List.of(), List.of()), wanted, JobStates.parse(List.of("all"))));
  }

  private JsonAnswer cancel(String name) {
    String signal = parameter("signal").stream().map(Signals::name).findFirst().orElse("KILL");
    List<String> flags =
        parameter("flags").stream().map(flag -> flag.toUpperCase(Locale.ROOT)).toList();
    Arguments.refuse(
        flags.stream()
            .filter(
                flag ->
                    !flag.matches(
                        "BATCH_JOB|FULL_JOB|STEPS_ONLY|FULL_STEPS_ONLY|HURRY|VERBOSE|NO_SIG_FAIL|CRON_JOBS"))
            .map(flag -> "the flag " + Printable.line(flag))
            .toList());
    boolean scriptOnly = flags.contains("BATCH_JOB") && !flags.contains("FULL_JOB");
    for (String id : ids(List.of(name))) {
      if (signal.equals("KILL") && !scriptOnly && !flags.contains("STEPS_ONLY")) {
        calls.jobs().cancelJob(CancelJobRequest.newBuilder().setId(id).build());
      } else {
        calls
            .jobs()
            .signalJob(
                SignalJobRequest.newBuilder()
                    .setId(id)
                    .setSignal(signal)
                    .setScriptOnly(scriptOnly)
                    .setStepsOnly(!scriptOnly && !flags.contains("FULL_JOB"))
                    .build());
      }
    }
    return new JsonAnswer(new JsonRecord().set("status", List.of()));
  }

  private JsonAnswer history(List<String> given) {
    List<String> words = new ArrayList<>(given);
    for (String name : Collections.list(request.getParameterNames())) {
      String value = String.join(",", parameter(name));
      String option = HISTORY.get(name);
      if (option != null && !value.isEmpty()) {
        words.add(
            "--"
                + option
                + "="
                + (name.endsWith("_time") && value.matches("\\d{7,}|0") ? "uts" : "")
                + value);
      } else if (!HARMLESS.contains(name) && !value.matches("(?i)|false")) {
        Arguments.refuse(List.of("the parameter " + Printable.line(name)));
      }
    }
    if (parameter("users").isEmpty()) {
      words.add("--allusers");
    }
    if (parameter("skip_steps").stream().anyMatch("true"::equalsIgnoreCase)) {
      words.add("--allocations");
    }
    Sacct sacct =
        new Sacct(Sacct.TABLE.parse(Argument.ofCommandLine(words)), Map.of(), now, UnixUsers.NONE);
    return sacct.json(sacct.kept(calls.jobs(sacct.selection(() -> ""))));
  }

  private static List<Job> found(List<Job> jobs, String name) {
    if (jobs.isEmpty()) {
      throw RestError.of(404, Code.NOT_FOUND, "There is no job " + Printable.line(name) + ".");
    }
    return jobs;
  }

  private static List<String> ids(List<String> words) {
    return JobSelection.ids(JobSelection.split(words), "Invalid job id specified: ");
  }

  private List<String> parameter(String name) {
    return Stream.ofNullable(request.getParameterValues(name))
        .flatMap(Stream::of)
        .flatMap(value -> GivenOption.items(value).stream())
        .toList();
  }
}
