package dev.allot.standalone;

import com.google.common.base.Throwables;
import dev.allot.agent.HostMachine;
import dev.allot.platform.errors.SettingException;
import dev.allot.postgres.Database;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SlurmConf;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import dev.allot.slurm.site.SiteNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs {@code allot up}: starts a {@link LocalCluster}, and stops it when the JVM ends. */
@Command(
    name = "allot up",
    description = "Start a whole cluster on this machine, and run it until Ctrl-C.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  allot up --demo",
      "  allot up --nodes 4 --cpus 8 --data /srv/allot",
      "  allot up --slurm-conf /etc/slurm/slurm.conf"
    })
public final class UpCommand implements Callable<Integer> {
  private static final int MAX_NODES = 1000;
  private static final int MAX_CPUS = 100_000;
  private static final int MAX_PORT = 65_535;

  @Option(names = "--data", paramLabel = "DIR", description = "Keep all state here (.allot).")
  private Path data = Path.of(".allot");

  @Option(names = "--port", paramLabel = "N", description = "The HTTP port (6820).")
  private int port = 6820;

  @Option(names = "--nodes", paramLabel = "N", description = "Run the nodes n1 to nN (1).")
  private @Nullable Integer nodes;

  @Option(names = "--cpus", paramLabel = "C", description = "CPUs of each node (this machine's).")
  private @Nullable Integer cpus;

  @Option(
      names = "--database-url",
      paramLabel = "URL",
      defaultValue = "${env:ALLOT_DATABASE_URL}",
      description = {
        "Use your own PostgreSQL:",
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE.",
        "Set ALLOT_DATABASE_URL instead to keep the password out of the process list."
      })
  private @Nullable String databaseUrl;

  @Option(names = "--demo", description = "Also submit the examples, and show them run.")
  private boolean demo;

  @Option(
      names = "--slurm-conf",
      paramLabel = "FILE",
      description = "Emulate the nodes and partitions of this slurm.conf instead.")
  private @Nullable Path slurmConf;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private volatile int exitStatus;
  private volatile boolean stopping;

  private UpCommand() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new UpCommand()).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException {
    DataFolder folder;
    LocalCluster.Settings settings;
    try {
      settings = settings();
      folder = DataFolder.take(data);
    } catch (SettingException | IOException refusal) {
      System.err.println("allot up: " + sentence(refusal));
      return 2;
    }
    Path log = folder.resolve("allot.log");
    logTo(log);
    LocalCluster cluster = new LocalCluster(settings, folder);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cluster, folder), "stop"));
    try {
      System.out.println("Starting Allot in " + data + " ...");
      announce(cluster.start(), settings.nodes(), log);
      if (demo) {
        boolean succeeded = Demo.run(settings.home(), folder);
        if (!stopping) {
          System.out.println(
              (succeeded ? "\nThe demo is over." : "\nThe demo failed.")
                  + " The cluster runs until Ctrl-C.");
        }
      }
    } catch (IOException | RuntimeException failure) {
      LoggerFactory.getLogger(UpCommand.class).error("The cluster did not start", failure);
      System.err.println("allot up: " + sentence(failure) + "\nThe log is " + log);
      exitStatus = 1;
      return exitStatus;
    }
    Thread.currentThread().join();
    return 0;
  }

  private LocalCluster.Settings settings() throws IOException {
    ImportedSite site = slurmConf == null ? null : site(slurmConf);
    return new LocalCluster.Settings(
        Path.of(System.getProperty("allot.home", ".")).toRealPath(),
        within("--port", port, MAX_PORT),
        site != null
            ? List.copyOf(site.nodes.values())
            : LocalNodes.numbered(
                within("--nodes", nodes == null ? 1 : nodes, MAX_NODES),
                within("--cpus", cpus == null ? HostMachine.cpus() : cpus, MAX_CPUS)),
        site,
        databaseUrl == null || databaseUrl.isEmpty() ? null : Database.ofUrl(databaseUrl));
  }

  private ImportedSite site(Path file) {
    if (nodes != null || cpus != null) {
      throw new SettingException(
          "--slurm-conf names the nodes and their CPUs.", "Leave out --nodes and --cpus.");
    }
    ImportedSite site;
    try {
      site = SlurmConf.read(SiteFile.read(file, file.toString()));
      // This cluster has no host but this one.
      site.dropSubmitHosts();
    } catch (SyntaxException fault) {
      throw new SettingException(
          fault.getMessage() + ".", "Give --slurm-conf a file that Slurm would take.");
    }
    if (site.nodes.isEmpty() || site.nodes.size() > MAX_NODES) {
      throw new SettingException(
          file
              + " defines "
              + site.nodes.size()
              + " nodes, and 1 to "
              + MAX_NODES
              + " can be emulated.",
          "Change the NodeName lines in a copy of it.");
    }
    int differences = site.report.differences().size();
    if (differences > 0) {
      System.err.println(
          "allot up: warning: not every setting is carried over; \"allot import slurm "
              + file
              + "\" lists them ("
              + differences
              + ").");
    }
    return site;
  }

  private static int within(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw new SettingException(
          option + " cannot be " + value + ".", "Give a number from 1 to " + most + ".");
    }
    return value;
  }

  private static void logTo(Path file) {
    System.setProperty("allot.log", file.toString());
    System.setProperty("logback.configurationFile", "dev/allot/standalone/logback.xml");
    System.setProperty("org.jboss.logging.provider", "slf4j");
    LoggerFactory.getLogger(UpCommand.class).info("Starting");
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
  }

  private void announce(LocalCluster.Ready ready, List<SiteNode> started, Path log) {
    IntSummaryStatistics sizes = started.stream().mapToInt(SiteNode::cpus).summaryStatistics();
    Addresses addresses = ready.addresses();
    LoggerFactory.getLogger(UpCommand.class).info("Ready on {}", addresses);
    ready.warnings().forEach(warning -> System.err.println("allot up: warning: " + warning));
    System.out.printf(
        """
        Allot is ready with %s of %s CPU%s. Ctrl-C stops it.
          HTTP     %s (browse the API at /docs)
          gRPC     %s
          Metrics  http://%s/actuator/prometheus
          Log      %s
        To use it from another terminal: . %s
        """,
        started.size() == 1 ? "1 node" : started.size() + " nodes",
        (sizes.getMin() == sizes.getMax() ? "" : sizes.getMin() + " to ") + sizes.getMax(),
        sizes.getMax() == 1 ? "" : "s",
        addresses.url(),
        Addresses.local(addresses.grpc()),
        Addresses.local(addresses.schedulerMetrics()),
        log,
        DataFolder.quoted(log.resolveSibling("env")));
  }

  /** Halts at the end, because the JVM would report a stop that was asked for as a failure. */
  private void stop(LocalCluster cluster, DataFolder folder) {
    stopping = true;
    int running = cluster.runningJobs();
    try (folder) {
      cluster.close();
      if (exitStatus == 0) {
        System.out.println(
            "Allot has stopped."
                + (running == 0
                    ? ""
                    : " Running jobs (" + running + ") go on, and the next start takes them up."));
      }
    } catch (IOException | RuntimeException failure) {
      System.err.println("allot up: did not stop cleanly: " + sentence(failure));
      exitStatus = 1;
    }
    Runtime.getRuntime().halt(exitStatus);
  }

  /** The message of the first cause that was written for users, or else of the root cause. */
  private static String sentence(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof SettingException setting) {
        return setting.getMessage() + " " + setting.fix();
      }
      if (cause instanceof UncheckedIOException) {
        return String.valueOf(cause.getMessage());
      }
    }
    return Throwables.getRootCause(failure).toString();
  }
}
