package dev.allot.agent;

import dev.allot.agent.care.CareSettings;
import dev.allot.agent.limits.Hardware;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an agent needs in order to start.
 *
 * @param nodeService host:port
 * @param token an agent's or, with TLS, a join token, which is empty if there is none
 * @param authority the file that turns TLS on
 * @param killGrace the time between TERM and KILL
 * @param stepAddress where runs listen for srun, and where it dials them
 * @param earlierSpoolLost whether jobs that the node has in another spool are given up at once
 */
public record AgentSettings(
    String node,
    String nodeService,
    String token,
    Path spool,
    int cpus,
    long memoryMib,
    Hardware hardware,
    boolean allowRoot,
    Duration killGrace,
    InetAddress stepAddress,
    CareSettings care,
    @Nullable Path authority,
    boolean earlierSpoolLost) {
  public static final Duration DEFAULT_KILL_GRACE = Duration.ofSeconds(30);

  private static final Pattern ADDRESS =
      Pattern.compile("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+]):[1-9]\\d{0,4}");
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  public AgentSettings {

    requireAddress(nodeService);
    require(
        TOKEN.matcher(token).matches() || (authority != null && token.isEmpty()),
        "The token must be one word of ASCII characters.");
    require(cpus > 0, "A node needs at least 1 CPU.");
    require(memoryMib > 0, "A node needs at least 1 MiB of memory.");
    require(!killGrace.isNegative(), "The kill grace cannot be negative.");
    require(
        !stepAddress.isAnyLocalAddress(),
        "The step address must be one that other nodes can dial, not a wildcard.");
  }

  /**
   * For a node whose steps come from its own host only, that runs no programs of the site's, and
   * whose spool can be nowhere else.
   */
  public AgentSettings(
      String node,
      String nodeService,
      String token,
      Path spool,
      int cpus,
      long memoryMib,
      Hardware hardware,
      boolean allowRoot,
      Duration killGrace) {
    this(
        node,
        nodeService,
        token,
        spool,
        cpus,
        memoryMib,
        hardware,
        allowRoot,
        killGrace,
        InetAddress.getLoopbackAddress(),
        CareSettings.NONE,
        null,
        true);
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "AgentSettings[node=" + node + ", nodeService=" + nodeService + ", spool=" + spool + "]";
  }

  static void requireAddress(String nodeService) {
    require(
        ADDRESS.matcher(nodeService).matches(),
        "The node service's address must be HOST:PORT, not '" + nodeService + "'.");
  }

  private static void require(boolean holds, String sentence) {
    if (!holds) {
      throw new IllegalArgumentException(sentence);
    }
  }
}
