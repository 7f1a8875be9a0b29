package dev.allot.scheduler;

import dev.allot.gateway.RestConfiguration;
import dev.allot.platform.Services;
import dev.allot.platform.auth.JobTokens;
import dev.allot.platform.auth.KeyRing;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.auth.tls.CertificateCommand;
import dev.allot.platform.lease.LeaderConfiguration;
import dev.allot.platform.lease.Leadership;
import dev.allot.platform.limits.LimitSettings;
import dev.allot.scheduler.auth.KeyCommands;
import dev.allot.scheduler.auth.audit.AuditSettings;
import dev.allot.scheduler.auth.oidc.OidcSettings;
import dev.allot.scheduler.followers.notices.NoticeSettings;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.settings.SchedulerSettings;
import io.grpc.ManagedChannel;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.micrometer.core.instrument.binder.grpc.ObservationGrpcClientInterceptor;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * The scheduler service, which admits, stores and runs jobs. It also serves the whole public API,
 * and forwards calls about nodes and accounts to the other two services.
 */
@SpringBootApplication(
    proxyBeanMethods = false,
    scanBasePackageClasses = {
      SchedulerApplication.class,
      RestConfiguration.class,
      LimitSettings.class
    })
@EnableConfigurationProperties({
  SchedulerSettings.class,
  NoticeSettings.class,
  OidcSettings.class,
  AuditSettings.class
})
@Import(LeaderConfiguration.class)
public class SchedulerApplication {
  public static SpringApplicationBuilder application() {
    return Services.application(SchedulerApplication.class, "scheduler");
  }

  public static void main(String[] args) {
    if (args.length > 0 && KeyCommands.NAMES.contains(args[0])) {
      System.exit(KeyCommands.run(List.of(args)));
    }
    if (args.length > 0 && args[0].equals(CertificateCommand.NAME)) {
      System.exit(CertificateCommand.run(List.of(args).subList(1, args.length)));
    }
    application().run(args);
  }

  @Bean
  TokenSigner tokenSigner(KeyRing keys) {
    return new TokenSigner(keys);
  }

  @Bean
  JobTokens jobTokens(KeyRing keys) {
    return new JobTokens(keys::signing, keys.jobSecrets());
  }

  @Bean
  Leadership leadership(Leader leader) {
    return leader.leadership();
  }

  /** The REST facade's way in: the gRPC port's services and interceptors, without a socket. */
  @Bean(destroyMethod = "shutdownNow")
  ManagedChannel publicApiChannel(
      @Value("${spring.grpc.server.inprocess.name}") String name,
      @Value("${management.tracing.export.enabled}") boolean traced,
      ObservationRegistry observations) {
    InProcessChannelBuilder builder =
        InProcessChannelBuilder.forName(name).directExecutor().disableRetry();
    // Only a trace needs this side of a call that is measured on the other.
    return (traced
            ? builder.intercept(new ObservationGrpcClientInterceptor(observations))
            : builder)
        .build();
  }
}
