package dev.allot.platform;

import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.auth.AuthSettings;
import dev.allot.platform.auth.Bearers;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.calls.EarlyHeaders;
import dev.allot.platform.errors.ApiErrors;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.grpc.server.autoconfigure.GrpcServerExecutorProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;

/** Authentication, error mapping and threading for a service's gRPC server. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(AuthSettings.class)
class PlatformConfiguration {
  @Bean
  InstantSource clock() {
    return InstantSource.system();
  }

  @Bean
  @GlobalServerInterceptor
  AuthInterceptor authInterceptor(
      AuthSettings settings, InstantSource clock, Optional<Bearers> others) {
    TokenVerifier verifier = new TokenVerifier(Keys.readPublic(settings.folder()), clock);
    return new AuthInterceptor(verifier, others.orElse(_ -> Optional.empty()));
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
}
