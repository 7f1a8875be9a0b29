package dev.allot.nodes.drivers.kubernetes;

import com.google.common.base.Suppliers;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.v1.Capability;
import dev.allot.api.v1.Finding;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.DriverOutput;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.RunAgents;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.tls.Certificates;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.platform.rpc.ResponseStream;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Plugs the Kubernetes driver into the node service, if a namespace is set. */
@Component
@ConditionalOnProperty("allot.kubernetes.namespace")
final class KubernetesSource
    implements DriverSource, DriverOutput, RunAgents.Tokens, HealthChecks, AutoCloseable {
  static final Backend BACKEND =
      Backend.of(
          "kubernetes",
          "",
          Set.of(
              Capability.CAPABILITY_CONTAINERS,
              Capability.CAPABILITY_SIGNALS,
              Capability.CAPABILITY_REDIRECTION,
              Capability.CAPABILITY_TIME_WARNING,
              Capability.CAPABILITY_NOTICES,
              Capability.CAPABILITY_STEPS),
          Set.of(Backend.Trait.AGENT_FOR_EACH_RUN),
          List.of("kubernetes"));

  private final KubernetesSettings settings;
  private final KubernetesClient client = new KubernetesClientBuilder().build();
  private final JdbcClient jdbc;
  private final PodLogs logs;
  private final InstantSource clock;
  private volatile @Nullable KubernetesDriver driver;

  private final Supplier<String> authorities;

  KubernetesSource(KubernetesSettings settings, DataSource database, Tls tls, InstantSource clock) {
    this.authorities =
        Suppliers.memoizeWithExpiration(
                () -> tls.certificates().map(Certificates::authorities).orElse(""),
                Duration.ofSeconds(1))
            ::get;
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
    KubernetesDriver begun =
        new KubernetesDriver(client, settings, space, logs, authorities, epoch, core, clock);
    driver = begun;
    return begun;
  }

  @Override
  public boolean has(OutputQuery query) {
    return query.getPath().startsWith(PodLogs.PATH)
        || Optional.ofNullable(driver)
            .filter(one -> one.isAttached(query.getNode()) || one.find(query.getRun()).isPresent())
            .isPresent()
        || logs.has(query.getRun());
  }

  @Override
  public Optional<Caller> identify(String token) {
    return Optional.ofNullable(driver).flatMap(one -> one.identify(token));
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
