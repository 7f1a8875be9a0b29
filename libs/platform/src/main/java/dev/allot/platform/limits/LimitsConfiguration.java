package dev.allot.platform.limits;

import io.grpc.ServerServiceDefinition;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.grpc.server.GrpcServerFactory;
import org.springframework.grpc.server.service.DefaultGrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceSpec;

/**
 * Installs {@link WeighingMarshaller} on every gRPC service. An interceptor would see a request
 * only after it had been parsed.
 */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(LimitSettings.class)
class LimitsConfiguration {
  @Bean
  @Primary
  GrpcServiceConfigurer weighingConfigurer(ApplicationContext context) {
    return new DefaultGrpcServiceConfigurer(context) {
      @Override
      public ServerServiceDefinition configure(
          GrpcServiceSpec service, @Nullable GrpcServerFactory factory) {
        return WeighingMarshaller.install(super.configure(service, factory));
      }
    };
  }
}
