package dev.allot.nodes.drivers.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import dev.allot.api.internal.v1.Run;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls a manager's scripts for jobs, no faster than its settings allow. */
final class ActionCalls {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final String SELF = System.getProperty("user.name");
  private final ManagerSettings settings;
  private final ScriptRunner scripts;
  private final CallHealth health;
  private final InstantSource clock;
  private final Deque<Instant> starts = new ArrayDeque<>();

  ActionCalls(
      ManagerSettings settings, ScriptRunner scripts, CallHealth health, InstantSource clock) {
    this.settings = settings;
    this.scripts = scripts;
    this.health = health;
    this.clock = clock;
  }

  /** Calls an action with the job's id first, and says whether it succeeded. */
  boolean on(TrackedJob job, Action action, String... more) throws InterruptedException {
    return call(
            job, action, "", Stream.concat(Stream.of(job.stored.getId()), Stream.of(more)).toList())
        .isPresent();
  }

  /** A signal is tried once, so its failure is no lasting problem of the job or the manager. */
  void signal(TrackedJob job, String... nameAndReach) throws InterruptedException {
    String problem = job.problem;
    on(job, Action.JOB_SIGNAL, nameAndReach);
    job.problem = problem;
  }

  /** Why this run can never be submitted; empty if it can. */
  String refusal(Run run) {
    String owner = run.getLaunch().getJob().getOwner();
    if (run.getLaunch().getJob().getRequestId().startsWith(TrackedJob.ADOPTED)) {
      return "Its manager no longer has the job, which alone had its script. Submit it there again.";
    }
    if (!settings.has(Action.JOB_SUBMIT)) {
      return "Its manager has no urls.job-submit. Submit the job to that manager, and Allot will adopt it.";
    }
    if (owner.equals("root") && !settings.allowRoot()) {
      return "Its manager takes no jobs of root. Submit it as another user, or set allow-root.";
    }
    return settings.submitAsService() || SELF.equals(owner) || SELF.equals("root")
        ? ""
        : "The node service is not root, so it cannot submit as %s. Tell an administrator to set submit-as-service."
            .formatted(owner);
  }

  /** Gives the manager's id for it, if that comes back. */
  Optional<String> submit(TrackedJob job, Run run) throws InterruptedException {
    String owner = job.stored.getOwner();
    long cpus =
        run.getSharesList().stream().mapToLong(share -> share.getResources().getCpus()).sum();
    long memory =
        run.getSharesList().stream().mapToLong(share -> share.getResources().getMemoryMib()).sum();
    List<String> arguments = new ArrayList<>(List.of("NAME=" + job.key(), "UNAME=" + owner));
    try {
      arguments.add(
          "GNAME=" + new String(scripts.run(List.of("id", "-gn", "--", owner)), UTF_8).strip());
      JobScript.write(script(job), run, owner);
    } catch (ManagerException | IOException e) {
      failed(job, Action.JOB_SUBMIT, "its script cannot be prepared (" + e.getMessage() + ")");
      return Optional.empty();
    }
    arguments.addAll(
        List.of(
            "TASKS=" + cpus,
            "WCLIMIT=" + wallClock(job.run().getLimitSeconds()),
            "IWD="
                + (job.run().getPaths().getWorkDir().isEmpty()
                    ? "/"
                    : job.run().getPaths().getWorkDir()),
            "EXEC=" + script(job),
            "NODES=" + run.getSharesCount(),
            "RMEM=" + memory / Math.max(1, cpus)));
    Optional<String> printed =
        call(
                job,
                Action.JOB_SUBMIT,
                settings.submitAsService() || SELF.equals(owner) ? "" : owner,
                arguments)
            .map(String::strip);
    if (printed.isPresent() && !printed.get().matches("\\w\\S{0,255}")) {
      failed(
          job,
          Action.JOB_SUBMIT,
          "it printed " + ManagerException.quote(printed.get()) + " in place of an id");
      return Optional.empty();
    }
    return printed;
  }

  void removeScript(TrackedJob job) {
    try {
      if (!job.isForeign()) {
        Files.deleteIfExists(script(job));
      }
    } catch (IOException e) {
      failed(job, Action.JOB_SUBMIT, "its script cannot be removed (" + e + ")");
    }
  }

  /** A job of Allot's own was submitted with a task for each CPU. */
  void start(TrackedJob job, Run run) throws InterruptedException {
    starts.add(clock.instant());
    on(
        job,
        Action.JOB_START,
        run.getSharesList().stream()
            .flatMap(
                share ->
                    Collections.nCopies(
                        job.isForeign() ? share.getTasks() : share.getResources().getCpus(),
                        share.getNode())
                        .stream())
            .collect(Collectors.joining(",")),
        job.stored.getOwner());
  }

  boolean isAtRate() {
    starts.removeIf(time -> !time.plus(MINUTE).isAfter(clock.instant()));
    return settings.startsPerMinute() > 0 && starts.size() >= settings.startsPerMinute();
  }

  static long wallClock(long limitSeconds) {
    return limitSeconds == 0 ? ReportedJob.ENDLESS : limitSeconds;
  }

  private Path script(TrackedJob job) {
    return Path.of(settings.scriptFolder(), job.key());
  }

  private Optional<String> call(TrackedJob job, Action action, String user, List<String> arguments)
      throws InterruptedException {
    try {
      String printed = scripts.callAs(user, action, arguments);
      health.succeeded(action);
      job.acted = clock.instant();
      job.problem = "";
      return Optional.of(printed);
    } catch (ManagerException e) {
      failed(job, action, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private void failed(TrackedJob job, Action action, String clause) {
    health.failed(
        action,
        " of job "
            + (job.stored.hasRun() ? job.runId().getJob() : job.stored.getAdoption().getJob()),
        clause);
    job.problem = action.setting() + " failed: " + clause;
    job.acted = clock.instant();
    job.nextTry = job.acted.plus(Comparators.min(settings.timeout(), LONGEST_PAUSE));
  }
}
