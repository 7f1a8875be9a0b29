package dev.allot.nodes.drivers.kubernetes;

import static dev.allot.slurm.launch.RawText.shellWord;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.RawInvocation;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The secret that holds a run's script, environment and token, and records that it was launched.
 */
final class RunSecret {
  static final String START = "start";
  static final String PEERS = "peers";
  static final String TOKEN = "ALLOT_TOKEN";

  /** These describe the machine of the submission, and would mislead in any image. */
  private static final Pattern OF_THE_HOST =
      Pattern.compile("PWD|OLDPWD|SHLVL|_|TMPDIR|JAVA_HOME|LD_.*|XDG_.*|SSH_.*|DBUS_.*");

  private RunSecret() {}

  static Secret of(Run run) {
    Launch launch = run.getLaunch();
    return new SecretBuilder()
        .withNewMetadata()
        .withName(JobNamespace.name(run.getId()))
        .withLabels(JobNamespace.labels(run.getId()))
        .addToAnnotations(JobNamespace.HEAD, run.getShares(0).getNode())
        .endMetadata()
        .withImmutable(true)
        .addToStringData("script", launch.getScript())
        .addToStringData(START, start(launch))
        .addToStringData(
            PEERS,
            IntStream.range(0, run.getSharesCount())
                .mapToObj(rank -> address(run.getId(), rank))
                .collect(Collectors.joining(",")))
        .addToStringData(TOKEN, launch.getAccessOrDefault(TOKEN, ""))
        .build();
  }

  static String address(RunId run, int rank) {
    return JobNamespace.name(run, rank) + "." + JobNamespace.SUBDOMAIN;
  }

  /** The image's own variables win, because the submitter's PATH would hide its programs. */
  private static String start(Launch launch) {
    StringBuilder script =
        new StringBuilder("umask %03o\n".formatted(launch.getInvocation().getUmask()));
    RawInvocation.variables(launch.getInvocation())
        .forEach(
            (name, value) -> {
              if (name.matches("[A-Za-z_]\\w*")
                  && !OF_THE_HOST.matcher(name).matches()
                  && !JobEnvironment.isJobVariable(name)) {
                script.append(
                    "[ \"${%s+set}\" ] || export %s=%s\n".formatted(name, name, shellWord(value)));
              }
            });
    script.append(
        "while [ -e \"${0%/*}/../gate\" ] && [ ! -s \"${0%/*}/../gate/go\" ]; do sleep 1; done\n");
    String folder = launch.getJob().getWorkDir();
    if (!folder.isEmpty()) {
      script.append(
          "cd %s 2>/dev/null || printf 'allot: this pod has no folder %%s, so the job runs in %%s\\n' %s \"$PWD\" >&2\n"
              .formatted(shellWord(folder), shellWord(folder)));
    }
    script.append("exec \"${0%/*}/script\"");
    RawInvocation.arguments(launch.getInvocation())
        .forEach(argument -> script.append(' ').append(shellWord(argument)));
    return script.append('\n').toString();
  }
}
