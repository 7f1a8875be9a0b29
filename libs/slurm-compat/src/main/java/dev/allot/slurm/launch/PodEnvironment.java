package dev.allot.slurm.launch;

import java.util.regex.Pattern;

/** Which of a submitter's variables reach a job that runs in a pod. */
public final class PodEnvironment {
  /** These describe the machine of the submission, and would mislead in any image. */
  private static final Pattern OF_THE_HOST =
      Pattern.compile(
          "HOME|PWD|OLDPWD|SHLVL|_|TMPDIR|JAVA_HOME|LOCPATH|LD_.*|XDG_.*|SSH_.*|DBUS_.*");

  private PodEnvironment() {}

  /** Unless the image sets it too. */
  public static boolean passesOn(String name) {
    return !OF_THE_HOST.matcher(name).matches();
  }
}
