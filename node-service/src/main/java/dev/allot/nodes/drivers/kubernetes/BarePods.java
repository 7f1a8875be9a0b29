package dev.allot.nodes.drivers.kubernetes;

import static dev.allot.slurm.launch.RawText.shellWord;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.PodEnvironment;
import dev.allot.slurm.launch.RawInvocation;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pods that each run the script, under nothing but their image's shell. */
final class BarePods implements PodFactory.Contents {
  private static final String START = "start";
  private static final String PEERS = "peers";
  private static final String TOKEN = "ALLOT_TOKEN";

  /** Linux takes at most 128 KiB in one variable. */
  private static final int MOST_PEERS_IN_VARIABLE = 2000;

  /**
   * A kubelet signals only a container's first process, and kills the rest when that exits. So this
   * passes TERM to all the others, which it knows by their mounts, and then waits for them.
   */
  private static final String SUPERVISION =
      """
      allot_signal() {
        allot_none=1
        for allot_process in /proc/[0-9]*; do
          if [ "$allot_process" != /proc/$$ ] && [ "$allot_process/ns/mnt" -ef /proc/$$/ns/mnt ]; then
            kill -"$1" "${allot_process#/proc/}" 2>/dev/null && allot_none=0
          fi
        done
        return $allot_none
      }
      allot_stopping=
      trap 'allot_stopping=1; allot_signal TERM' TERM
      "${0%/*}/script" "$@" &
      allot_script=$!
      [ -z "$allot_stopping" ] || allot_signal TERM
      wait $allot_script 2>/dev/null
      allot_status=$?
      while kill -0 $allot_script 2>/dev/null; do wait $allot_script 2>/dev/null; allot_status=$?; done
      while [ -n "$allot_stopping" ] && allot_signal 0; do sleep 1; done
      exit $allot_status
      """;

  @Override
  public SecretBuilder fill(SecretBuilder secret, Run run) {
    Launch launch = run.getLaunch();
    return secret
        .addToStringData("script", launch.getScript())
        .addToStringData(START, start(launch))
        .addToStringData(
            PEERS,
            IntStream.range(0, run.getSharesCount())
                .mapToObj(rank -> address(run.getId(), rank))
                .collect(Collectors.joining(",")))
        .addToStringData(TOKEN, launch.getAccessOrDefault(TOKEN, ""));
  }

  @Override
  public void fill(PodSpecBuilder pod, ContainerBuilder job, Run run, int rank) {
    pod.withHostname(JobNamespace.name(run.getId(), rank)).withSubdomain(JobNamespace.SUBDOMAIN);
    job.withCommand("/bin/sh", PodFactory.FILES + "/" + START)
        .addToEnv(fromSecret(run, TOKEN, TOKEN));
    variables(run, rank).forEach((name, value) -> job.addToEnv(PodFactory.variable(name, value)));
    if (run.getSharesCount() <= MOST_PEERS_IN_VARIABLE) {
      job.addToEnv(fromSecret(run, "ALLOT_PEERS", PEERS));
    }
    if (run.getSharesCount() > 1) {
      pod.addNewVolume()
          .withName("allot-gate")
          .withNewDownwardAPI()
          .addNewItem()
          .withPath("go")
          .withNewFieldRef()
          .withFieldPath("metadata.annotations['" + JobNamespace.GO + "']")
          .endFieldRef()
          .endItem()
          .endDownwardAPI()
          .endVolume();
      job.addNewVolumeMount()
          .withName("allot-gate")
          .withMountPath("/allot/gate")
          .withReadOnly(true)
          .endVolumeMount();
    }
  }

  private static String address(RunId run, int rank) {
    return JobNamespace.name(run, rank) + "." + JobNamespace.SUBDOMAIN;
  }

  private static Map<String, String> variables(Run run, int rank) {
    SortedMap<String, String> variables =
        JobEnvironment.of(run.getLaunch(), run.getShares(rank).getNode());
    variables.putAll(run.getLaunch().getAccessMap());
    variables
        .keySet()
        .removeAll(Set.of("HOSTNAME", "CUDA_VISIBLE_DEVICES", "SLURM_JOB_GPUS", TOKEN));
    Stream.of("ALLOT_RANK", "SLURM_NODEID", "SLURM_PROCID")
        .forEach(name -> variables.put(name, Integer.toString(rank)));
    variables.put("ALLOT_SIZE", Integer.toString(run.getSharesCount()));
    variables.put("ALLOT_HEAD", address(run.getId(), 0));
    variables.put("ALLOT_PEERS_FILE", PodFactory.FILES + "/" + PEERS);
    return variables;
  }

  private static EnvVar fromSecret(Run run, String name, String key) {
    return new EnvVarBuilder()
        .withName(name)
        .withNewValueFrom()
        .withNewSecretKeyRef()
        .withName(JobNamespace.name(run.getId()))
        .withKey(key)
        .endSecretKeyRef()
        .endValueFrom()
        .build();
  }

  /** The image's own variables win, because the submitter's PATH would hide its programs. */
  private static String start(Launch launch) {
    StringBuilder script =
        new StringBuilder("umask %03o\n".formatted(launch.getInvocation().getUmask()));
    Map<String, String> variables = RawInvocation.variables(launch.getInvocation());
    variables.forEach(
        (name, value) -> {
          if (name.matches("[A-Za-z_]\\w*")
              && PodEnvironment.passesOn(name)
              && !JobEnvironment.isJobVariable(name)) {
            script.append(
                "[ \"${%s+set}\" ] || export %s=%s\n".formatted(name, name, shellWord(value)));
          }
        });
    script.append(
        """
        allot_home=%s allot_folder=%s
        if [ -d "$allot_home" ] && [ -w "$allot_home" ]; then export HOME="$allot_home"; else mkdir -p "$HOME" 2>/dev/null; fi
        while [ -e "${0%%/*}/../gate" ] && [ ! -s "${0%%/*}/../gate/go" ]; do sleep 1; done
        [ -n "$allot_folder" ] || [ "$PWD" = / ] || allot_folder=$PWD
        case $allot_folder in /*) ;; *) allot_folder=$HOME/$allot_folder ;; esac
        if ! cd "$allot_folder" 2>/dev/null; then
          [ "$PWD" != / ] || cd "$HOME"
          printf 'allot: this pod has no folder %%s, so the job runs in %%s\\n' "$allot_folder" "$PWD" >&2
        fi
        set --"""
            .formatted(
                shellWord(variables.getOrDefault("HOME", "")),
                shellWord(launch.getJob().getWorkDir())));
    RawInvocation.arguments(launch.getInvocation())
        .forEach(argument -> script.append(' ').append(shellWord(argument)));
    return script.append('\n').append(SUPERVISION).toString();
  }
}
