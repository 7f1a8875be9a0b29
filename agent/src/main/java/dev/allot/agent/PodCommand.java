package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.agent.care.CareSettings;
import dev.allot.agent.limits.Cpu;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.agent.link.ServiceTrust;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import io.grpc.ChannelCredentials;
import io.grpc.TlsChannelCredentials;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.logging.FileHandler;
import java.util.logging.LogManager;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The agent of one pod. It runs as the job's owner, and serves that pod's one run. */
@Command(
    name = "allot-agent pod",
    description = "Supervises a job's pod. The node service starts it there.")
final class PodCommand implements Callable<Integer>, Surroundings {
  private static final int LOG_BYTES = 1 << 20;

  @Option(names = "--node", required = true)
  private String node = "";

  @Option(names = "--node-service", required = true)
  private String nodeService = "";

  @Option(names = "--rank", required = true)
  private int rank;

  @Option(names = "--files", required = true, description = "The folder of the run's secret.")
  private Path files = Path.of("");

  @Option(names = "--state", required = true, description = "A folder of this pod's own.")
  private Path state = Path.of("");

  @Option(names = "--address", required = true)
  private InetAddress address = InetAddress.getLoopbackAddress();

  @Option(names = "--cpus", required = true)
  private int cpus;

  @Option(names = "--gpus", required = true)
  private int gpus;

  @Option(names = "--kill-grace", required = true)
  private int killGraceSeconds;

  private final OutputMirror mirror = new OutputMirror(System.out);
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable RunId launched;
  private volatile String authorities = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    // The pod's log is the job's output.
    LogManager.getLogManager().reset();
    FileHandler log = new FileHandler(state.resolve("agent.log").toString(), LOG_BYTES, 1);
    log.setFormatter(new SimpleFormatter());
    java.util.logging.Logger.getLogger("").addHandler(log);
    authorities = Files.readString(files.resolve("authorities"));
    Agent agent = Agent.start(settings(), this);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> leave(agent)));
    Thread.currentThread().join();
    return 0;
  }

  @Override
  public ChannelCredentials trust() {
    try {
      return authorities.isEmpty()
          ? ServiceTrust.of(null)
          : TlsChannelCredentials.newBuilder()
              .trustManager(new ByteArrayInputStream(authorities.getBytes(UTF_8)))
              .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public AttachResponse adapt(AttachResponse order) {
    if (order.hasWelcome()) {
      authorities = order.getWelcome().getAuthorities();
    }
    if (!order.getPut().hasLaunch() || order.getPut().getStop() || launched != null) {
      return order;
    }
    Run adapted = new PodLaunch(node, System.getenv(), state, mirror).adapt(order.getPut());
    launched = adapted.getId();
    return order.toBuilder().setPut(adapted).build();
  }

  @Override
  public void witness(RunReport report) {
    if (!report.getStart().getStdoutPath().isEmpty()) {
      mirror.follow(List.of(report.getStart().getStdoutPath(), report.getStart().getStderrPath()));
    }
    if (report.hasEnd()) {
      mirror.copy();
      ended.countDown();
    }
  }

  /** The kubelet signals only this process, and kills the rest when it exits. */
  private void leave(Agent agent) {
    RunId run = launched;
    if (run != null) {
      agent.stop(run);
      boolean _ =
          Uninterruptibles.awaitUninterruptibly(ended, Duration.ofSeconds(killGraceSeconds + 1L));
    }
  }

  /** Tasks are bound only if the kubelet has given the pod CPUs of its own. */
  private AgentSettings settings() throws IOException {
    List<Cpu> allowed = Cpu.allowed();
    List<Gpu> found = gpus == 0 ? List.of() : HostMachine.gpus();
    return new AgentSettings(
        node,
        nodeService,
        Files.readString(files.resolve("agent-token")) + "." + rank,
        state.resolve("spool"),
        cpus,
        HostMachine.memoryMib(),
        new Hardware(allowed.size() == cpus ? allowed : List.of(), found, null),
        false,
        Duration.ofSeconds(killGraceSeconds),
        address,
        CareSettings.NONE,
        null,
        false);
  }
}
