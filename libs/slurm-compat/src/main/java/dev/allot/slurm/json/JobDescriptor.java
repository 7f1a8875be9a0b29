package dev.allot.slurm.json;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.Directives;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import dev.allot.slurm.values.Counts;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the job in a submission to slurmrestd's route, by way of the options of sbatch that mean
 * the same.
 */
public final class JobDescriptor {
  /** A submission, and what it asked for that has no effect. */
  public record Read(SubmitJobRequest request, List<String> warnings) {}

  /** Each member that is one option, with that option. */
  private static final Map<String, String> OPTIONS =
      Stream.of(
              """
              account=account account_gather_frequency=acctg-freq array=array batch_features=batch burst_buffer=bb
              cluster_constraint=cluster-constraint clusters=clusters comment=comment constraints=constraint
              container=container container_id=container-id contiguous=contiguous core_specification=core-spec
              cores_per_socket=cores-per-socket cpu_frequency=cpu-freq cpus_per_task=cpus-per-task
              current_working_directory=chdir delay_boot=delay-boot dependency=dependency distribution=distribution
              excluded_nodes=exclude extra=extra hold=hold licenses=licenses mail_type=mail-type mail_user=mail-user
              mcs_label=mcs-label memory_per_cpu=mem-per-cpu memory_per_node=mem minimum_cpus_per_node=mincpus
              name=job-name network=network nice=nice nodes=nodes ntasks_per_tres=ntasks-per-gpu open_mode=open-mode
              overcommit=overcommit partition=partition prefer=prefer priority=priority profile=profile qos=qos
              reboot=reboot required_nodes=nodelist required_switches=switches reservation=reservation
              segment_size=segment sockets_per_node=sockets-per-node standard_error=error standard_input=input
              standard_output=output tasks=ntasks tasks_per_core=ntasks-per-core tasks_per_node=ntasks-per-node
              tasks_per_socket=ntasks-per-socket temporary_disk_per_node=tmp thread_specification=thread-spec
              threads_per_core=threads-per-core time_limit=time time_minimum=time-min tres_bind=tres-bind
              tres_per_node=gres tres_per_task=tres-per-task tres_per_job=gpus tres_per_socket=gpus-per-socket wckey=wckey
              """
                  .strip()
                  .split("\\s+", -1))
          .map(pair -> pair.split("=", 2))
          .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

  /** These change nothing in what a job does or gets. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "cpu_binding",
          "cpu_binding_flags",
          "memory_binding",
          "memory_binding_type",
          "tres_freq",
          "wait_all_nodes",
          "kill_on_node_fail",
          "oom_kill_step",
          "site_factor",
          "spank_environment",
          "user_id",
          "group_id",
          "maximum_cpus");

  private final Map<String, Object> left;
  private final List<Argument> words = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private JobDescriptor(Map<?, ?> members) {
    left = new TreeMap<>();
    members.forEach(
        (name, value) -> {
          if (value != null) {
            left.put(String.valueOf(name), value);
          }
        });
  }

  /** The body is JSON that has been read into maps, lists, texts, numbers and truth values. */
  public static Read read(Object body, ZonedDateTime now) {
    if (!(body instanceof Map<?, ?> request)) {
      throw new SyntaxException("the body is not an object; send {\"job\": {...}}");
    }
    Object job =
        request.get("jobs") instanceof List<?> jobs && jobs.size() == 1
            ? jobs.getFirst()
            : request.get("job");
    if (request.get("jobs") instanceof List<?> jobs && jobs.size() > 1) {
      throw new RefusalException("not supported: a heterogeneous job; send one job");
    }
    if (!(job instanceof Map<?, ?> members)) {
      throw new SyntaxException("job: is missing; send {\"job\": {\"script\": ...}}");
    }
    JobDescriptor descriptor = new JobDescriptor(members);
    if (request.get("script") instanceof String script) {
      descriptor.left.putIfAbsent("script", script);
    }
    return descriptor.read(now);
  }

  private Read read(ZonedDateTime now) {
    SubmitJobRequest base =
        SubmitJobRequest.newBuilder()
            .setScript(
                take("script")
                    .orElseThrow(
                        () ->
                            new SyntaxException(
                                "job.script: is missing; send the text of a script")))
            .build();
    Map<String, String> environment = environment(left.remove("environment"));
    // The first word is the script's own name.
    if (!(Objects.requireNonNullElse(left.remove("argv"), List.of()) instanceof List<?> argv)) {
      throw new SyntaxException("job.argv: is not a list; write [\"name\", \"argument\"]");
    }
    List<String> arguments = argv.stream().skip(1).map(String::valueOf).toList();
    combined();
    OPTIONS.keySet().stream().sorted().forEach(this::simple);
    for (String name : List.copyOf(left.keySet())) {
      if (take(name).filter(value -> !value.matches("0|false")).isPresent()) {
        if (!WITHOUT_EFFECT.contains(name)) {
          throw new RefusalException(
              "not supported: job." + Printable.line(name) + "; remove it and try again");
        }
        warnings.add(
            "job."
                + name
                + " has no effect"
                + (name.endsWith("_id") ? ": the job runs as the user whom the token names" : ""));
      }
    }
    Arguments options = SbatchOptions.TABLE.parse(words);
    Sbatch.Submission submission =
        new Sbatch(options, Map.of()).submission(base, Directives::noFile, now);
    warnings.addAll(submission.warnings());
    SubmitJobRequest.Builder request =
        submission.request().toBuilder()
            .putAllEnvironment(environment)
            .addAllArgs(arguments)
            .setLoginEnvironment(
                environment.isEmpty() || environment.containsKey("SLURM_GET_USER_ENV"));
    return new Read(
        (request.getWorkDir().isEmpty() ? request.clearWorkDir() : request).build(), warnings);
  }

  private void simple(String member) {
    String option = requireNonNull(OPTIONS.get(member));
    take(member)
        .ifPresent(
            value -> {
              boolean isSwitch =
                  Set.of("contiguous", "hold", "overcommit", "reboot").contains(member);
              if (isSwitch && isTrue(member, value)) {
                add(member, option, "");
              } else if (!isSwitch
                  && (!value.equals("0")
                      || member.matches("memory_.*|time_limit|name|comment|array|extra|wckey"))) {
                add(
                    member,
                    option,
                    "="
                        + (member.equals("tres_per_job")
                            ? value.replaceFirst("^(gres[:/])?gpu[:=]", "").replace('=', ':')
                            : value));
              }
            });
  }

  /** The members that are no single option. */
  private void combined() {
    if (Optional.ofNullable(left.get("priority"))
        .flatMap(JobDescriptor::text)
        .equals(Optional.of("0"))) {
      left.remove("priority");
      left.put("hold", true);
    }
    Optional<String> least = take("minimum_nodes").filter(count -> !count.equals("0"));
    Optional<String> most = take("maximum_nodes").filter(count -> !count.equals("0"));
    least
        .or(() -> most.map(_ -> "1"))
        .ifPresent(
            count ->
                add("minimum_nodes", "nodes", "=" + count + most.map(top -> "-" + top).orElse("")));
    take("minimum_cpus").filter(count -> !count.equals("0")).ifPresent(this::leastCpus);
    take("begin_time")
        .filter(time -> !time.equals("0"))
        .ifPresent(time -> add("begin_time", "begin", moment(time)));
    take("deadline")
        .filter(time -> !time.equals("0"))
        .ifPresent(time -> add("deadline", "deadline", moment(time)));
    take("requeue")
        .ifPresent(
            value -> add("requeue", isTrue("requeue", value) ? "requeue" : "no-requeue", ""));
    take("cpus_per_tres")
        .ifPresent(
            value ->
                add(
                    "cpus_per_tres",
                    "cpus-per-gpu",
                    "=" + value.replaceFirst("^(gres[:/])?gpu[:=]", "")));
    take("memory_per_tres")
        .ifPresent(
            value ->
                add(
                    "memory_per_tres",
                    "mem-per-gpu",
                    "=" + value.replaceFirst("^(gres[:/])?gpu[:=]", "")));
    take("shared")
        .ifPresent(
            value ->
                sharing(
                    "shared",
                    value.matches("true|1")
                        ? "oversubscribe"
                        : value.matches("false|0") ? "none" : value));
    take("exclusive")
        .ifPresent(
            value ->
                sharing(
                    "exclusive",
                    value.matches("true|1") ? "none" : value.matches("false|0") ? "" : value));
    Optional<String> wait = take("wait_for_switch");
    take("required_switches")
        .filter(count -> !count.equals("0"))
        .ifPresent(
            count ->
                add(
                    "required_switches",
                    "switches",
                    "=" + count + wait.map(seconds -> "@0:" + seconds).orElse("")));
    String reach =
        take("kill_warning_flags").filter(flags -> flags.contains("BATCH_JOB")).isPresent()
            ? "B:"
            : "";
    String delay = take("kill_warning_delay").map(seconds -> "@" + seconds).orElse("");
    take("kill_warning_signal")
        .ifPresent(signal -> add("kill_warning_signal", "signal", "=" + reach + signal + delay));
    for (String flag : GivenOption.items(take("flags").orElse(""))) {
      switch (flag) {
        case "KILL_INVALID_DEPENDENCY" -> add("flags", "kill-on-invalid-dep", "=yes");
        case "NO_KILL_INVALID_DEPENDENCY" -> add("flags", "kill-on-invalid-dep", "=no");
        case "SPREAD_JOB" -> add("flags", "spread-job", "");
        case "PREFER_MINIMUM_NODE_COUNT" -> add("flags", "use-min-nodes", "");
        default ->
            throw new RefusalException(
                "not supported: the flag "
                    + SyntaxException.quote(flag)
                    + "; remove it and try again");
      }
    }
  }

  /** A count of CPUs alone asks for as many tasks, since those may lie on any nodes. */
  private void leastCpus(String count) {
    int each =
        Math.max(1, Counts.parse(text(left.getOrDefault("cpus_per_task", 1)).orElse("1"), 0));
    int tasks = Math.ceilDiv(Counts.parse(count, 1), each);
    int stated = Counts.parse(text(left.getOrDefault("tasks", 0)).orElse("0"), 0);
    if (stated == 0) {
      left.put("tasks", tasks);
    } else if (stated < tasks) {
      throw new RefusalException(
          "job.minimum_cpus: is more than its tasks need; give cpus_per_task or minimum_cpus_per_node");
    }
  }

  private static String moment(String time) {
    return (time.matches("\\d+") ? "=uts" : "=") + time;
  }

  private void add(String member, String option, String value) {
    words.add(new Argument("--" + option + value, "job." + member));
  }

  private Optional<String> take(String member) {
    return Optional.ofNullable(left.remove(member)).flatMap(JobDescriptor::text);
  }

  /** A number may come plain, or wrapped in an object that says whether it is set. */
  private static Optional<String> text(Object value) {
    return Optional.of(
            switch (value) {
              case Map<?, ?> wrapped when Objects.equals(wrapped.get("infinite"), true) ->
                  "infinite";
              case Map<?, ?> wrapped
                  when wrapped.containsKey("number") || wrapped.containsKey("set") ->
                  Objects.equals(wrapped.get("set"), false)
                      ? ""
                      : Objects.toString(wrapped.get("number"), "");
              case Map<?, ?> other -> other.isEmpty() ? "" : other.toString();
              case List<?> items ->
                  items.stream().map(String::valueOf).collect(Collectors.joining(","));
              default -> value.toString();
            })
        .filter(text -> !text.isEmpty());
  }

  private static Map<String, String> environment(@Nullable Object given) {
    Map<String, String> variables = new TreeMap<>();
    if (given instanceof Map<?, ?> map) {
      map.forEach((name, value) -> variables.put(String.valueOf(name), String.valueOf(value)));
    } else if (given instanceof List<?> entries) {
      for (Object entry : entries) {
        String[] parts = String.valueOf(entry).split("=", 2);
        if (parts.length == 2) {
          variables.put(parts[0], parts[1]);
        } else if (!parts[0].isEmpty()) {
          throw new SyntaxException(
              "job.environment: holds " + SyntaxException.quote(parts[0]) + "; write NAME=VALUE");
        }
      }
    } else if (given != null) {
      throw new SyntaxException("job.environment: is not a list; write [\"NAME=VALUE\"]");
    }
    return variables;
  }

  /** Slurm's word "none" means that the job shares its nodes with none. */
  private void sharing(String member, String with) {
    switch (with) {
      case "" -> {}
      case "none" -> add(member, "exclusive", "");
      case "oversubscribe" -> add(member, "oversubscribe", "");
      default -> add(member, "exclusive", "=" + with);
    }
  }

  private static boolean isTrue(String member, String value) {
    if (!value.matches("true|false|0|1")) {
      throw new SyntaxException(
          "job." + member + ": is " + SyntaxException.quote(value) + "; write true or false");
    }
    return value.matches("true|1");
  }
}
