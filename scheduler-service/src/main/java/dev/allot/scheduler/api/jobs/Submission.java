package dev.allot.scheduler.api.jobs;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.mapping.JobAttributes;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.followers.profiles.ProfileChecks;
import dev.allot.scheduler.links.nodes.LaunchCredentials;
import dev.allot.scheduler.mapping.ArrayMessages;
import dev.allot.scheduler.mapping.DependencyMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.submit.sbatch.Directives;
import dev.allot.slurm.values.SignalSpec;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A submission that has been parsed, and checked as far as possible without the engine. It is ready
 * for the writer.
 *
 * @param warnings what it asked for that has no effect
 * @param needs the options that have an effect only where the backend has a capability
 */
public record Submission(
    Command.NewJob job, List<String> warnings, Map<Backend.Capability, String> needs) {
  private static final int MAX_SCRIPT_BYTES = 4 << 20;
  private static final int MAX_REQUEST_ID = 128;
  static final int MAX_PATH = 4096;
  private static final int MAX_SHOWN = 2048;

  /**
   * Reads a request, its script's directives included.
   *
   * @param prefix what stands before a field's name in an error
   */
  public static Submission read(
      SubmitJobRequest given, Caller caller, boolean sendsMail, String prefix) {
    return read(given, caller, sendsMail, prefix, new Invocations());
  }

  static Submission read(
      SubmitJobRequest given,
      Caller caller,
      boolean sendsMail,
      String prefix,
      Invocations invocations) {
    if (given.getScriptBytes().size() > MAX_SCRIPT_BYTES) {
      throw ApiErrors.invalid(
          prefix + "script",
          "is %,d bytes, and the limit is 4 MiB. Keep data in a file that the script reads."
              .formatted(given.getScriptBytes().size()));
    }
    if (given.hasWorkDir() && !given.getWorkDir().startsWith("/")) {
      throw ApiErrors.invalid(
          prefix + "workDir", "is not an absolute path. Give one, or leave it out for your home.");
    }
    Directives.Applied applied;
    try {
      applied = Directives.apply(given, ZonedDateTime.now(ZoneId.systemDefault()));
    } catch (SyntaxException e) {
      throw ApiErrors.invalid(prefix + "script", String.valueOf(e.getMessage()));
    }
    List<String> warnings = new ArrayList<>(applied.warnings());
    if (applied.request().containsEnvironment(LaunchCredentials.TOKEN)) {
      warnings.add("ALLOT_TOKEN is not passed on: the job gets a token of its own");
    }
    SubmitJobRequest request =
        MailOptions.checked(applied.request(), sendsMail, prefix, warnings::add);
    Content script = Content.of(request.getScriptBytes());
    Content invocation = invocations.of(request, prefix);
    JobSpec.Payload payload =
        new JobSpec.Payload(
            Names.text(prefix + "requestId", request.getRequestId(), MAX_REQUEST_ID),
            script.hash(),
            invocation.hash(),
            paths(request, prefix),
            JobFields.image(prefix + "containerImage", request.getContainerImage()),
            attributes(applied.request(), prefix));
    Dependencies dependencies =
        DependencyMessages.read(
            prefix + "dependency", request.getDependency(), request.getKillOnInvalidDependency());
    List<Command.NewJob> followers = new ArrayList<>();
    for (SubmitJobRequest component : ComponentRequests.of(request, prefix)) {
      followers.add(
          read(
                  component,
                  caller,
                  sendsMail,
                  prefix + "components[" + followers.size() + "].",
                  invocations)
              .job());
    }
    Event.Submission submission =
        new Event.Submission(
            spec(request, caller.name(), payload, prefix),
            request.getHold(),
            dependencies,
            request.hasArray() ? ArrayMessages.read(prefix + "array", request.getArray()) : null,
            caller.isOperator(),
            followers.stream().map(one -> one.submission().spec()).toList());
    if (request.getProfileScale() != 0) {
      ProfileChecks.run(prefix, request.getProfileScale(), submission.spec(), request.hasArray());
    }
    if (request.getKillOnInvalidDependency() && dependencies.terms().isEmpty()) {
      warnings.add("--kill-on-invalid-dep has no effect: the job has no dependency");
    }
    if (SignalSpec.overlapsReservations(request.getSignal())) {
      warnings.add("R: in --signal has no effect: no job runs into a reservation");
    }
    return new Submission(
        new Command.NewJob(
            submission,
            Stream.concat(
                    Stream.of(script, invocation),
                    followers.stream().flatMap(one -> one.contents().stream()))
                .toList()),
        List.copyOf(warnings),
        needs(request));
  }

  /**
   * The warnings for the job as it was admitted, with those that depend on the cluster's network
   * and backends.
   */
  List<String> warningsFor(JobSpec admitted, Snapshot snapshot) {
    List<String> all = new ArrayList<>(warnings);
    Topology topology = snapshot.topology();
    if (constraints().switches() > 0
        && !(topology instanceof Topology.Tree || topology instanceof Topology.Blocks)) {
      all.add("--switches has no effect: the cluster's topology has no switches or blocks");
    }
    if (constraints().segment() > 0 && !(topology instanceof Topology.Blocks)) {
      all.add("--segment has no effect: the cluster's topology has no blocks");
    }
    all.addAll(withoutEffect(needs, admitted, snapshot));
    return all;
  }

  private static Map<Backend.Capability, String> needs(SubmitJobRequest request) {
    Map<Backend.Capability, String> needs = new EnumMap<>(Backend.Capability.class);
    if (request.hasStdoutPath() || request.hasStderrPath() || request.hasStdinPath()) {
      needs.put(Backend.Capability.REDIRECTION, "--output, --error and --input have");
    }
    if (request.hasSignal()) {
      needs.put(Backend.Capability.TIME_WARNING, "--signal has");
    }
    return needs;
  }

  Submission with(UnaryOperator<JobSpec> change) {
    Event.Submission old = job.submission();
    Event.Submission changed =
        new Event.Submission(
            change.apply(old.spec()),
            old.held(),
            old.dependencies(),
            old.array(),
            old.byAdministrator(),
            old.followers());
    return new Submission(new Command.NewJob(changed, job.contents()), warnings, needs);
  }

  /** The same as an entry of a crontab, unless the schedule is empty. */
  Submission onSchedule(String schedule) {
    return schedule.isEmpty()
        ? this
        : with(
            spec ->
                spec.withPayload(
                    spec.payload()
                        .withAttributes(
                            JobAttributes.pack(JobAttributes.unpack(spec).setSchedule(schedule)))));
  }

  Constraints constraints() {
    return job.submission().spec().request().constraints();
  }

  private static JobSpec spec(
      SubmitJobRequest request, String owner, JobSpec.Payload payload, String prefix) {
    return new JobSpec(
        owner,
        request.hasAccount() ? Names.account(prefix + "account", request.getAccount()) : "",
        JobFields.partitions(prefix + "partition", request.getPartition()),
        JobFields.unlessEmpty(prefix + "qos", request.getQos(), Names::name),
        JobFields.unlessEmpty(prefix + "reservation", request.getReservation(), Names::name),
        JobFields.resources(prefix + "resources", request.getResources()),
        request.hasTimeLimit()
            ? Times.seconds(prefix + "timeLimit", request.getTimeLimit())
            : JobSpec.DEFAULT_LIMIT,
        JobFields.timing(
            prefix, request.getBeginTime(), request.getDeadline(), request.getMinTime()),
        request.getNice(),
        JobMessages.requeue(request.hasRequeue(), request.getRequeue()),
        request.hasName() ? JobFields.name(prefix + "name", request.getName()) : "job",
        JobFields.text(prefix + "comment", request.getComment()),
        payload,
        null);
  }

  private static JobPaths paths(SubmitJobRequest request, String prefix) {
    String stdout = Names.text(prefix + "stdoutPath", request.getStdoutPath(), MAX_PATH);
    String usual = request.hasArray() ? "slurm-%A_%a.out" : "slurm-%j.out";
    return new JobPaths(
        Names.text(prefix + "workDir", request.getWorkDir(), MAX_PATH),
        stdout.isEmpty() ? usual : stdout,
        Names.text(prefix + "stderrPath", request.getStderrPath(), MAX_PATH));
  }

  private static String attributes(SubmitJobRequest request, String prefix) {
    return JobAttributes.pack(
        MailOptions.attributes(request)
            .setWckey(JobFields.text(prefix + "wckey", request.getWckey()))
            .setExtra(JobFields.text(prefix + "extra", request.getExtra()))
            .setWorkload(workload(request, prefix))
            .setSubmitHost(request.getSubmitHost())
            .setCommand(shown(request.getCommand()))
            .setSubmitLine(shown(request.getSubmitLine()))
            .setStdinPath(Names.text(prefix + "stdinPath", request.getStdinPath(), MAX_PATH)));
  }

  private static String workload(SubmitJobRequest request, String prefix) {
    String workload = request.getWorkload();
    if (!workload.isEmpty()
        && (request.hasArray()
            || request.getComponentsCount() > 0
            || !workload.matches("\\w{1,63}/[a-z0-9-]{1,63}/[a-z0-9.-]{1,253}"))) {
      throw ApiErrors.invalid(
          prefix + "workload",
          "must be KIND/NAMESPACE/NAME, in a job that is no array and has no components.");
    }
    return workload;
  }

  /** Text that is only ever shown is no reason to refuse a job. */
  private static String shown(String text) {
    boolean cut = text.codePointCount(0, text.length()) > MAX_SHOWN;
    return Printable.line(
        cut ? text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN)) + "..." : text);
  }

  /** A warning for each of these options in each of the job's partitions that cannot obey it. */
  static List<String> withoutEffect(
      Map<Backend.Capability, String> needs, JobSpec admitted, Snapshot snapshot) {
    List<String> all = new ArrayList<>();
    needs.forEach(
        (capability, options) -> {
          for (String name : admitted.partitions()) {
            snapshot
                .policy()
                .partition(name)
                .flatMap(one -> one.backendWithout(capability, snapshot.backends()))
                .ifPresent(
                    backend ->
                        all.add(
                            "%s no effect in partition %s: %s%s"
                                .formatted(
                                    options,
                                    name,
                                    backend.lacking(capability),
                                    capability == Backend.Capability.REDIRECTION
                                        ? "; read the output with allot logs"
                                        : "")));
          }
        });
    return all;
  }
}
