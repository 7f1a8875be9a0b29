package dev.allot.scheduler.links;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.settings.SchedulerSettings;
import io.grpc.ManagedChannelBuilder;
import io.micrometer.core.instrument.binder.grpc.ObservationGrpcClientInterceptor;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/**
 * The scheduler's gRPC channels to the node service and the accounting service, and the token that
 * it shows them.
 */
@Component
public class ServiceChannels implements DisposableBean {
  private static final Duration TOKEN_LIFETIME = Duration.ofDays(1);
  private static final Duration TOKEN_RENEWAL = Duration.ofHours(1);

  private final ServiceChannel nodes;
  private final ServiceChannel output;
  private final ServiceChannel accounting;
  private final BearerToken identity;
  private final TokenSigner signer;
  private final InstantSource clock;

  ServiceChannels(
      SchedulerSettings settings,
      TokenSigner signer,
      InstantSource clock,
      Tls tls,
      ObservationRegistry observations,
      TaskRunner tasks) {
    Function<String, ManagedChannelBuilder<?>> dial =
        address -> tls.dial(address).intercept(new ObservationGrpcClientInterceptor(observations));
    nodes = new ServiceChannel("node service", dial.apply(settings.nodeService()));
    output = new ServiceChannel("node service", dial.apply(settings.nodeService()));
    accounting = new ServiceChannel("accounting service", dial.apply(settings.accountingService()));
    LoadingCache<String, String> tokens =
        CacheBuilder.newBuilder()
            .expireAfterWrite(TOKEN_RENEWAL)
            .build(
                CacheLoader.from(
                    () ->
                        signer.sign(
                            UUID.randomUUID(),
                            new Caller(
                                "scheduler",
                                Role.ROLE_SERVICE,
                                clock.instant().plus(TOKEN_LIFETIME)))));
    identity = new BearerToken(() -> tokens.getUnchecked(signer.keyId()));
    this.signer = signer;
    this.clock = clock;
    tasks.every(
        Duration.ofSeconds(1),
        "Other services are not dialled again",
        () -> Stream.of(nodes, output, accounting).forEach(ServiceChannel::redial));
  }

  public ServiceChannel nodes() {
    return nodes;
  }

  /** The node service again, on a connection of its own, so that output never delays an order. */
  public ServiceChannel output() {
    return output;
  }

  public ServiceChannel accounting() {
    return accounting;
  }

  public BearerToken identity() {
    return identity;
  }

  /**
   * A short-lived token for work that the scheduler does by itself through the public methods,
   * under this name.
   */
  public BearerToken administrator(String name) {
    return new BearerToken(
        () ->
            signer.signForwarded(
                new Caller(
                    name, Role.ROLE_ADMINISTRATOR, clock.instant().plus(Duration.ofMinutes(1)))));
  }

  @Override
  public void destroy() {

    Stream.of(nodes, output, accounting).forEach(ServiceChannel::close);
  }
}
