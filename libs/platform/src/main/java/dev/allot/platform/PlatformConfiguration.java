package dev.allot.platform;

import static java.util.Objects.requireNonNull;

import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.auth.AuthSettings;
import dev.allot.platform.auth.Authenticator;
import dev.allot.platform.auth.InternalAuthenticator;
import dev.allot.platform.auth.KeyRevocation;
import dev.allot.platform.auth.KeyRing;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.auth.tls.TlsConfiguration;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.doctor.CertificateChecks;
import dev.allot.platform.doctor.DatabaseChecks;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.doctor.SelfCheck;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.EarlyHeaders;
import io.grpc.MethodDescriptor.MethodType;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.grpc.GrpcClientObservationContext;
import io.micrometer.core.instrument.binder.grpc.GrpcServerObservationContext;
import io.micrometer.observation.ObservationPredicate;
import java.net.InetAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;
import org.springframework.http.server.observation.ServerRequestObservationContext;

/** Authentication, error mapping and threading for a service's gRPC server. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(AuthSettings.class)
@Import(TlsConfiguration.class)
class PlatformConfiguration {
  @Bean
  InstantSource clock() {
    return InstantSource.system();
  }

  @Bean
  @DependsOnDatabaseInitialization
  KeyRing keyRing(
      AuthSettings settings,
      @Value("${allot.service}") String service,
      DataSource database,
      InstantSource clock,
      TaskRunner tasks) {
    KeyRing keys = new KeyRing(settings.folder(), service.equals("scheduler"), database, clock);
    tasks.every(Duration.ofSeconds(1), "A new signing key would not be noticed", keys::refresh);
    return keys;
  }

  @Bean
  KeyRevocation keyRevocation(KeyRing keys) {
    return new KeyRevocation(keys);
  }

  @Bean
  TokenVerifier tokenVerifier(KeyRing keys, InstantSource clock) {
    return new TokenVerifier(keys.trusted(), clock);
  }

  /** The scheduler has a door of its own. */
  @Bean
  @Fallback
  InternalAuthenticator internalAuthenticator(TokenVerifier verifier) {
    return new InternalAuthenticator(verifier);
  }

  @Bean
  TaskRunner taskRunner() {
    return new TaskRunner();
  }

  @Bean
  @GlobalServerInterceptor
  @Order(2)
  AuthInterceptor authInterceptor(TaskRunner tasks, Authenticator authenticator) {
    return new AuthInterceptor(authenticator, tasks);
  }

  @Bean
  @GlobalServerInterceptor
  EarlyHeaders earlyHeaders() {
    return new EarlyHeaders();
  }

  @Bean
  GrpcExceptionHandler exceptionHandler() {
    return ApiErrors::toStatus;
  }

  /** Spring's switch for virtual threads does not reach gRPC handlers, and ours block. */
  @Bean
  GrpcServerExecutorProvider grpcExecutor() {
    Executor executor = Executors.newVirtualThreadPerTaskExecutor();
    return () -> executor;
  }

  @Bean
  DatabaseChecks databaseChecks(DataSource database, InstantSource clock) {
    return new DatabaseChecks(database, clock);
  }

  @Bean
  CertificateChecks certificateChecks(
      Tls tls,
      AuthSettings auth,
      @Value("${server.address}") InetAddress address,
      InstantSource clock,
      MeterRegistry meters) {
    tls.certificates()
        .ifPresent(
            own ->
                Gauge.builder("allot.certificate.expiry", () -> own.end().getEpochSecond())
                    .baseUnit("seconds")
                    .description("When the first certificate expires that will not renew itself")
                    .register(meters));
    return new CertificateChecks(tls, address.isLoopbackAddress() || auth.tlsProxy(), clock);
  }

  @Bean
  SelfCheck selfCheck(
      @Value("${allot.service}") String service, List<HealthChecks> checks, InstantSource clock) {
    return new SelfCheck(service, checks, clock);
  }

  /** Also tells Allot's replicas from other programs that report the JVM's metrics. */
  @Bean
  MeterBinder buildInfo() {
    return meters ->
        Gauge.builder("allot.build.info", () -> 1)
            .description("1 on every replica")
            .tag("version", SelfCheck.version())
            .register(meters);
  }

  /** Probes and scrapes would outnumber the traces of real calls. */
  @Bean
  ObservationPredicate withoutProbes() {
    return (_, context) ->
        !(context instanceof ServerRequestObservationContext http
            && requireNonNull(http.getCarrier()).getRequestURI().startsWith("/actuator/"));
  }

  /** Agents' and the scheduler's streams last for days, and counting each message is dear. */
  @Bean
  ObservationPredicate withoutLastingStreams() {
    return (_, context) ->
        switch (context) {
          case GrpcServerObservationContext server ->
              server.getMethodType() != MethodType.BIDI_STREAMING;
          case GrpcClientObservationContext client ->
              client.getMethodType() != MethodType.BIDI_STREAMING;
          default -> true;
        };
  }
}
