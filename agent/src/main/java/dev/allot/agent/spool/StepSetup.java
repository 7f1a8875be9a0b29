package dev.allot.agent.spool;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What this node offers the steps of every run.
 *
 * @param host the address on which runs listen
 * @param certificate null if no other host can dial that
 * @param apptainer the path of that program, or empty
 * @param helper null if the commands are not installed beside the agent
 */
public record StepSetup(
    String host,
    @Nullable Certificate certificate,
    boolean hasPmix,
    String apptainer,
    @Nullable Helper helper) {
  /**
   * The node's own certificate and key for TLS, and the certificate's SHA-256, all in hexadecimal.
   */
  public record Certificate(String encoded, String key, String fingerprint) {
    @Override
    public String toString() {
      return fingerprint;
    }
  }

  /**
   * The JVM that does the work of a user's srun commands on this node, outside their jobs.
   *
   * @param version differs for each build, so that an upgrade starts new ones
   */
  public record Helper(Path home, Path java, String version) {}
}
