package dev.allot.scheduler.followers.profiles;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import dev.allot.api.v1.Profile;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Request;
import dev.allot.platform.rpc.fields.Pages;
import java.util.Optional;
import java.util.Set;

/** Identifies a profile by its owner, its program and the size of the job. */
public record ProfileKey(String owner, String program, int tasks, int cpusPerTask) {
  public static final int MAX_PROGRAM = 200;

  /** Names that commands give to jobs, and which so stand for no one program. */
  private static final Set<String> UNCHOSEN =
      Set.of(
          "job",
          "sbatch",
          "wrap",
          "-",
          "stdin",
          "interactive",
          "sh",
          "bash",
          "csh",
          "tcsh",
          "zsh",
          "env",
          "python",
          "python3");

  static boolean isUnchosen(String name) {
    return UNCHOSEN.contains(name);
  }

  public static ProfileKey of(Profile profile) {
    return new ProfileKey(
        profile.getOwner(), profile.getProgram(), profile.getTasks(), profile.getCpusPerTask());
  }

  /** Empty for a job of a kind that is not profiled. */
  static Optional<ProfileKey> of(JobSpec spec) {
    Request request = spec.request();
    if (isUnchosen(spec.name()) || spec.name().length() > MAX_PROGRAM || !isSizedByTasks(request)) {
      return Optional.empty();
    }
    return Optional.of(
        new ProfileKey(
            spec.owner(),
            spec.name(),
            Ints.saturatedCast(request.leastTasks()),
            request.cpusForEachTask()));
  }

  static boolean isSizedByTasks(Request request) {
    return request.gpus().count() == 0 && request.cpus().equals(Request.Cpus.BY_TASKS);
  }

  Profile emptyProfile() {
    return Profile.newBuilder()
        .setOwner(owner)
        .setProgram(program)
        .setTasks(tasks)
        .setCpusPerTask(cpusPerTask)
        .build();
  }

  /** Its place among its owner's, for a page token. */
  public String place() {
    return tasks + " " + cpusPerTask + " " + program;
  }

  public static ProfileKey atPlace(String owner, String place) {
    String[] parts = Pages.text(place).split(" ", 3);
    Preconditions.checkArgument(parts.length == 3);
    return new ProfileKey(owner, parts[2], Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
  }
}
