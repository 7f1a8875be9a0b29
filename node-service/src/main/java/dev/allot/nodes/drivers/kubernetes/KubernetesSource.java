package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.Finding;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.DriverOutput;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.platform.rpc.ResponseStream;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Plugs the Kubernetes driver into the node service, if a namespace is set. */
@Component
@ConditionalOnProperty("allot.kubernetes.namespace")
final class KubernetesSource implements DriverSource, DriverOutput, HealthChecks, AutoCloseable {
  static final Backend BACKEND =
      Backend.of(
          "kubernetes",
          "",
          Set.of(Capability.CAPABILITY_CONTAINERS),
          Set.of(),
          List.of("kubernetes"));

  private final KubernetesSettings settings;
  private final KubernetesClient client = new KubernetesClientBuilder().build();
  private final JdbcClient jdbc;
  private final PodLogs logs;
  private final InstantSource clock;
  private volatile @Nullable KubernetesDriver driver;

  KubernetesSource(KubernetesSettings settings, DataSource database, InstantSource clock) {
    this.settings = settings;
    this.jdbc = JdbcClient.create(database);
    this.clock = clock;
    this.logs =
        new PodLogs(new JobNamespace(client, settings, () -> false), jdbc, settings.keepLogs());
  }

  @Override
  public List<Backend> backends() {
    return List.of(BACKEND);
  }

  @Override
  public Running begin(long epoch, CoreAccess core) {
    JobNamespace space =
        new JobNamespace(client, settings, () -> JdbcLeaseStore.fence(jdbc, epoch));
    KubernetesDriver begun = new KubernetesDriver(client, settings, space, logs, core, clock);
    driver = begun;
    return begun::stop;
  }

  @Override
  public boolean has(String path) {
    return path.startsWith(PodLogs.PATH);
  }

  @Override
  public void read(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException {
    logs.read(query, reader);
  }

  @Override
  public List<Finding> run() {
    KubernetesDriver present = driver;
    if (present == null) {
      return List.of();
    }
    return List.of(
        present
            .problem()
            .map(
                problem ->
                    HealthChecks.failed(
                        "kubernetes",
                        problem,
                        "Check that the API server runs, and the node service's roles."))
            .orElse(HealthChecks.ok("kubernetes", "Nodes and pods are being watched.")));
  }

  @Override
  public void close() {
    client.close();
  }
}
