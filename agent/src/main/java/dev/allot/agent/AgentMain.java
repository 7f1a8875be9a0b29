package dev.allot.agent;

import static java.lang.System.Logger.Level.WARNING;

import dev.allot.agent.cache.CalibrateCommand;
import dev.allot.agent.cache.MemorySettings;
import dev.allot.agent.cache.ResctrlFiles;
import dev.allot.agent.care.CareOptions;
import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.DeclaredGpus;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.agent.link.ServiceTrust;
import dev.allot.agent.login.LoginCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of allot-agent. */
@Command(
    name = "allot-agent",
    description = "Runs Allot's jobs on this node. Stopping it leaves them running.",
    footer = "On a login node, run: allot-agent login",
    sortOptions = false)
public final class AgentMain implements Callable<Integer> {
  private static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";
  private static final Pattern GPUS = Pattern.compile("(?:([^:]+):)?(\\d{1,3})");

  @Option(
      names = "--node",
      paramLabel = "NAME",
      description = "The node's name, as in its token. Default: the short host name.")
  private @Nullable String node;

  @Option(
      names = "--node-service",
      paramLabel = "HOST:PORT",
      description = "The node service. Default: ${DEFAULT-VALUE}.")
  private String nodeService = "127.0.0.1:6821";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "With --ca-file, a join token, which is needed until the node has joined. Otherwise an agent's token.")
  private @Nullable Path tokenFile;

  @Option(names = "--ca-file", paramLabel = "FILE", description = ServiceTrust.HELP)
  private @Nullable Path authority;

  @Option(
      names = "--spool",
      paramLabel = "DIR",
      description = "A folder on a local disk that outlasts reboots. Default: ${DEFAULT-VALUE}.")
  private Path spool = Path.of("/var/spool/allot");

  @Option(
      names = "--cpus",
      paramLabel = "N",
      description =
          "CPUs for jobs. Each is a whole core if there are enough. Default: all threads, ${DEFAULT-VALUE}.")
  private int cpus = HostMachine.cpus();

  @Option(
      names = "--memory",
      paramLabel = "MIB",
      description = "Memory for jobs, in MiB. Default: all but 5%%, or 1 to 8 GiB, for the system.")
  private @Nullable Long memoryMib;

  @Option(
      names = "--gpus",
      paramLabel = "[TYPE:]COUNT",
      split = ",",
      description =
          "The types and numbers of GPUs to offer, as in a100:2,t4:1, or 0. Default: all of NVIDIA's and AMD's that it finds.")
  private List<String> gpus = new ArrayList<>();

  @Option(
      names = "--cgroup",
      paramLabel = "DIR",
      description =
          "A cgroup v2 subtree that is delegated to the agent, in which the kernel holds jobs to their limits.")
  private @Nullable Path cgroup;

  @Option(
      names = "--bandwidth",
      paramLabel = "MB/S",
      description =
          "The memory bandwidth to offer. Default: what \"allot node calibrate\" left in the spool.")
  private long bandwidthMb;

  @Option(
      names = "--resctrl",
      paramLabel = "DIR",
      description = "Where resctrl is mounted, through which jobs are held to their cache ways.")
  private @Nullable Path resctrl;

  @Option(
      names = "--step-address",
      paramLabel = "HOST",
      description =
          "This node's address for srun on other hosts. Default: the one from which it reaches the node service.")
  private @Nullable InetAddress stepAddress;

  @Option(
      names = "--spool-lost",
      description = "Give up at once the jobs that the node has in an earlier spool.")
  private boolean spoolLost;

  @Option(names = "--allow-root", description = "Run jobs that root owns.")
  private boolean allowRoot;

  @Option(
      names = "--kill-grace",
      paramLabel = "SECONDS",
      description = "The time between TERM and KILL. Default: ${DEFAULT-VALUE}.")
  private int killGraceSeconds = (int) AgentSettings.DEFAULT_KILL_GRACE.toSeconds();

  @Mixin private CareOptions care = new CareOptions();

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.getProperties().putIfAbsent(LOG_FORMAT, "%1$tFT%1$tT.%1$tL%1$tz %4$s %5$s%6$s%n");
    if (arguments.length > 0 && arguments[0].equals("login")) {
      String[] options = Arrays.copyOfRange(arguments, 1, arguments.length);
      System.exit(new CommandLine(new LoginCommand()).execute(options));
    }
    if (arguments.length > 0 && arguments[0].equals("pod")) {
      System.exit(
          new CommandLine(new PodCommand())
              .execute(Arrays.copyOfRange(arguments, 1, arguments.length)));
    }
    if (arguments.length > 0 && arguments[0].equals("calibrate")) {
      String[] options = Arrays.copyOfRange(arguments, 1, arguments.length);
      System.exit(new CommandLine(new CalibrateCommand()).execute(options));
    }
    System.exit(new CommandLine(new AgentMain()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    try (Agent _ = Agent.start(settings())) {
      // Until a signal ends the JVM. Nothing needs saving first.
      Thread.currentThread().join();
      return 0;
    } catch (IllegalArgumentException | UncheckedIOException e) {
      System.err.println("allot-agent: " + e.getMessage());
      return 1;
    }
  }

  AgentSettings settings() throws InterruptedException {
    String token = token();
    long reservedMib = memoryMib == null ? HostMachine.reservedMib(HostMachine.memoryMib()) : 0;
    return new AgentSettings(
        node == null ? shortHostName() : node,
        nodeService,
        token,
        spool,
        cpus,
        memoryMib == null ? HostMachine.memoryMib() - reservedMib : memoryMib,
        Hardware.ofMachine(
                cpus, Cpu.allowed(), gpus(), cgroup == null ? null : cgroup.toAbsolutePath())
            .with(
                new MemorySettings(
                    bandwidthMb, resctrl == null ? null : ResctrlFiles.at(resctrl), reservedMib)),
        allowRoot,
        Duration.ofSeconds(killGraceSeconds),
        stepAddress == null ? usualStepAddress() : stepAddress,
        care.care(),
        authority,
        spoolLost);
  }

  /** At boot, the node service's name may not resolve yet. */
  private InetAddress usualStepAddress() throws InterruptedException {
    AgentSettings.requireAddress(nodeService);
    for (boolean told = false; ; told = true) {
      try {
        return HostMachine.addressTowards(nodeService);
      } catch (IOException e) {
        if (!told) {
          System.getLogger(AgentMain.class.getName())
              .log(
                  WARNING,
                  "The agent finds no way to %s, and keeps trying; its jobs go on. %s"
                      .formatted(nodeService, e));
        }
        Thread.sleep(Duration.ofSeconds(1));
      }
    }
  }

  private List<Gpu> gpus() {
    List<String> types = declaredTypes();
    if (types.isEmpty() && !gpus.isEmpty()) {
      return List.of();
    }
    List<Gpu> found = HostMachine.gpus();
    return types.isEmpty() ? found : DeclaredGpus.apply(types, found);
  }

  private String token() {
    if (authority != null && (tokenFile == null || Files.notExists(tokenFile))) {
      return "";
    }
    if (tokenFile == null) {
      throw new IllegalArgumentException("--token-file is missing. With TLS, give --ca-file too.");
    }
    try {
      return Files.readString(tokenFile).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot read --token-file %s (%s).".formatted(tokenFile, e), e);
    }
  }

  private List<String> declaredTypes() {
    List<String> types = new ArrayList<>();
    for (String group : gpus) {
      Matcher parts = GPUS.matcher(group);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "--gpus takes [TYPE:]COUNT with a count below 1000, as in a100:2, not '%s'."
                .formatted(group));
      }
      String type = parts.group(1) == null ? "" : parts.group(1);
      types.addAll(Collections.nCopies(Integer.parseInt(parts.group(2)), type));
    }
    return types;
  }

  private static String shortHostName() {
    try {
      return InetAddress.getLocalHost().getHostName().split("\\.", 2)[0];
    } catch (UnknownHostException e) {
      throw new UncheckedIOException("This host's name does not resolve. Give --node.", e);
    }
  }
}
