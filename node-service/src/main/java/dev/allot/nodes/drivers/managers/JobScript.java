package dev.allot.nodes.drivers.managers;

import static dev.allot.slurm.launch.RawText.shellWord;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.v1.Job;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.RawInvocation;
import dev.allot.slurm.launch.RawText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The file that a manager runs for a job that was submitted to Allot. All of the user's text in it
 * is quoted or encoded.
 */
final class JobScript {
  private static final String SELF = System.getProperty("user.name");

  private JobScript() {}

  /** Paths that are relative to the owner's home stay so, since only the node knows it. */
  static RunStart paths(Job job) {
    String output = FilePattern.expand(job.getStdoutPath(), job);
    String errors =
        job.getStderrPath().isEmpty() ? output : FilePattern.expand(job.getStderrPath(), job);
    Path folder = Path.of(job.getWorkDir());
    return RunStart.newBuilder()
        .setWorkDir(job.getWorkDir())
        .setStdoutPath(folder.resolve(output).toString())
        .setStderrPath(folder.resolve(errors).toString())
        .build();
  }

  /** Only its owner may read it, as it holds their environment. */
  static void write(Path file, Run run, String reader) throws IOException {
    Files.createDirectories(
        requireNonNull(file.getParent()),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
    Files.deleteIfExists(file);
    Files.writeString(
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))),
        text(run));
    if (SELF.equals("root")) {
      Files.setOwner(
          file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(reader));
    }
  }

  static String text(Run run) {
    Launch launch = run.getLaunch();
    Job job = launch.getJob();
    Invocation invocation = launch.getInvocation();
    RunStart paths = paths(job);
    String redirect =
        (invocation.hasAppendOutput() ? invocation.getAppendOutput() : run.getId().getAttempt() > 1)
            ? ">>"
            : ">";
    SortedMap<String, String> variables = RawInvocation.variables(invocation);
    // The manager describes the job in its own variables, but knows nothing of Allot's arrays.
    variables.keySet().removeIf(JobEnvironment::isJobVariable);
    variables.putAll(
        Maps.filterKeys(JobEnvironment.of(launch, ""), name -> name.startsWith("SLURM_ARRAY_")));
    variables.put("ALLOT_JOB_ID", job.getId());
    return String.join(
        "\n",
        invocation.getLoginEnvironment() ? "#!/bin/bash -l" : "#!/bin/bash",
        "script=$(mktemp) && base64 -d >\"$script\" <<'END-OF-SCRIPT' || exit",
        Base64.getMimeEncoder(76, new byte[] {'\n'})
            .encodeToString(launch.getScriptBytes().toByteArray()),
        "END-OF-SCRIPT",
        "chmod u+x \"$script\" && exec 9<\"$script\" && rm \"$script\" || exit",
        "umask %03o".formatted(invocation.getUmask()),
        "cd ~ 2>/dev/null",
        "exec %s%s 2%s || exit"
            .formatted(
                redirect,
                shellWord(paths.getStdoutPath()),
                paths.getStderrPath().equals(paths.getStdoutPath())
                    ? ">&1"
                    : redirect + shellWord(paths.getStderrPath())),
        "cd -- %s || exit"
            .formatted(shellWord(job.getWorkDir().isEmpty() ? "." : job.getWorkDir())),
        "exec <%s || exit"
            .formatted(
                shellWord(
                    job.getStdinPath().isEmpty()
                        ? "/dev/null"
                        : FilePattern.expand(job.getStdinPath(), job))),
        "exec env -- %s /dev/fd/9 %s\n"
            .formatted(
                words(
                    variables.entrySet().stream().map(one -> one.getKey() + "=" + one.getValue())),
                words(RawInvocation.arguments(invocation).stream())));
  }

  private static String words(Stream<String> words) {
    return words.map(RawText::shellWord).collect(Collectors.joining(" "));
  }
}
