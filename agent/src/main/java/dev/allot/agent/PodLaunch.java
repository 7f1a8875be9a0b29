package dev.allot.agent;

import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.slurm.Printable;
import dev.allot.slurm.launch.PodEnvironment;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Fits a launch to a pod, whose image and volumes are not the submitter's machine.
 *
 * @param own the variables of the image and the pod
 * @param state has the file that is mounted as /etc/hosts
 */
record PodLaunch(String node, Map<String, String> own, Path state, OutputMirror mirror) {
  /** The launcher puts this before the image's variables that would upset a JVM. */
  private static final String SET_ASIDE = "ALLOT_IMAGE_";

  Run adapt(Run run) {
    try {
      Files.write(
          state.resolve("hosts"), run.getLaunch().getHostsList(), StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Run.Builder adapted = run.toBuilder();
    Launch.Builder launch = adapted.getLaunchBuilder();
    launch.getJobBuilder().clearContainerImage();
    // A pod sees only its own GPUs.
    adapted.getSharesBuilderList().stream()
        .filter(share -> share.getNode().equals(node))
        .forEach(
            share ->
                share
                    .clearGpuIndices()
                    .addAllGpuIndices(
                        IntStream.range(0, share.getResources().getGpus()).boxed().toList()));
    launch
        .getJobBuilder()
        .getAllocationBuilderList()
        .forEach(
            share ->
                share
                    .clearGpuIndices()
                    .addAllGpuIndices(
                        IntStream.range(0, share.getResources().getGpus()).boxed().toList()));
    if (!run.getHolds()) {
      Invocation.Builder invocation = launch.getInvocationBuilder();
      Map<String, String> variables = variables(invocation.getEnvironmentMap());
      invocation.clearEnvironment().putAllEnvironment(variables);
      launch
          .getJobBuilder()
          .setWorkDir(workDir(launch.getJob().getWorkDir(), requireNonNull(variables.get("HOME"))));
    }
    return adapted.build();
  }

  private Map<String, String> variables(Map<String, String> submitted) {
    Map<String, String> variables = new HashMap<>(submitted);
    variables.keySet().removeIf(name -> !PodEnvironment.passesOn(name));
    own.forEach(
        (name, value) -> {
          if (name.startsWith(SET_ASIDE)) {
            variables.put(name.substring(SET_ASIDE.length()), value);
          } else if (!name.matches("LC_ALL|LOCPATH|PWD|SHLVL|_")) {
            variables.put(name, value);
          }
        });
    variables.put(
        "PATH",
        System.getProperty("allot.home")
            + "/bin:"
            + own.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin"));
    String home = submitted.getOrDefault("HOME", "");
    variables.put("HOME", isWritableFolder(home) ? home : requireNonNull(own.get("HOME")));
    // On a volume of homes, a new user has none yet.
    boolean _ = new File(variables.get("HOME")).mkdirs();
    return variables;
  }

  private String workDir(String given, String home) {
    String wanted = given.startsWith("/") ? given : home + (given.isEmpty() ? "" : "/" + given);
    // An image has folders such as /root and /usr/src, which are not the submitter's of that name.
    File folder = new File(wanted);
    if (folder.isDirectory() && (folder.canWrite() || isOnAVolume(folder))) {
      return wanted;
    }
    mirror.note(
        "this pod has no folder %s, so the job runs in %s".formatted(Printable.line(wanted), home));
    return home;
  }

  private static boolean isWritableFolder(String path) {
    return path.startsWith("/") && new File(path).isDirectory() && new File(path).canWrite();
  }

  private static boolean isOnAVolume(File folder) {
    try {
      return !Files.getFileStore(folder.toPath()).equals(Files.getFileStore(Path.of("/")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
