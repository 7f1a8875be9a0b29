package dev.allot.platform.auth.tls;

import dev.allot.platform.auth.AuthSettings;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.errors.SettingException;
import io.netty.handler.ssl.util.KeyManagerFactoryWrapper;
import io.netty.handler.ssl.util.TrustManagerFactoryWrapper;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslManagerBundle;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.grpc.server.GlobalServerInterceptor;

/** Puts a service's certificates on its ports, and keeps them fresh. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(CertificateSettings.class)
public class TlsConfiguration {
  private static final Logger LOG = LoggerFactory.getLogger(TlsConfiguration.class);
  private static final String FOLDER = "allot.auth.tls";
  private static final String GRPC_BUNDLE = "allot-grpc";
  private static final String HTTP_BUNDLE = "allot-http";

  /** The settings of Spring's that follow from {@code allot.auth.tls}. */
  public static Map<String, Object> implied(Environment settings) {
    Map<String, Object> implied = new HashMap<>();
    if (settings.containsProperty(FOLDER)) {
      implied.put("spring.grpc.server.ssl.bundle", GRPC_BUNDLE);
      // Portals, and nodes that have yet to join, have no certificate.
      implied.put(
          "spring.grpc.server.ssl.client-auth",
          "accounting".equals(settings.getProperty("allot.service")) ? "require" : "optional");
      if (isScheduler(settings)) {
        implied.put("server.ssl.bundle", HTTP_BUNDLE);
        implied.put("management.server.ssl.enabled", false);
      }
    }
    return implied;
  }

  @Bean
  Tls tls(
      Optional<Certificates> certificates,
      CertificateSettings settings,
      AuthSettings auth,
      @Value("${server.address}") InetAddress http,
      @Value("${spring.grpc.server.address}") InetAddress grpc) {
    if (certificates.isEmpty() && settings.areGiven()) {
      throw new SettingException(
          "allot.certificates has no effect without TLS.", "Set allot.auth.tls too.");
    }
    for (InetAddress address : List.of(http, grpc)) {
      if (certificates.isEmpty() && !address.isLoopbackAddress() && !auth.tlsProxy()) {
        throw new SettingException(
            "This service would listen on %s without TLS, so that tokens and jobs cross the network in plain text."
                .formatted(address.getHostAddress()),
            "Set allot.auth.tls, as docs/running/tls.md describes. If a proxy provides TLS, set allot.auth.tls-proxy=true.");
      }
    }
    return new Tls(certificates);
  }

  @Bean
  @ConditionalOnProperty(FOLDER)
  Certificates certificates(
      Environment environment, CertificateSettings settings, InstantSource clock)
      throws IOException, GeneralSecurityException {
    if (settings.publicFolder() != null && !isScheduler(environment)) {
      throw new SettingException(
          "Only the scheduler has public ports.",
          "Leave out allot.certificates.public-folder here.");
    }
    if (servesHttps(environment)
        && environment.getProperty("allot.scheduler.url", "").startsWith("http:")) {
      LOG.warn(
          "The HTTP port has TLS, but allot.scheduler.url sends jobs and login nodes to http:. Change it to https:.");
    }
    return new Certificates(Path.of(environment.getRequiredProperty(FOLDER)), settings, clock);
  }

  @Bean
  @ConditionalOnProperty(FOLDER)
  Task certificateRefresher(Certificates certificates, TaskRunner tasks) {
    return tasks.every(
        Duration.ofSeconds(1), "Certificates are not kept fresh", certificates::refresh);
  }

  @Bean
  @ConditionalOnProperty(FOLDER)
  @GlobalServerInterceptor
  @Order(0)
  PeerInterceptor peerInterceptor(Environment environment, InstantSource clock) {
    return new PeerInterceptor(isScheduler(environment), clock);
  }

  /**
   * Tomcat takes a new bundle when it is told of one. gRPC never does, so its managers change
   * within.
   */
  @Bean
  @ConditionalOnProperty(FOLDER)
  SslBundleRegistrar certificateBundles(Certificates certificates, Environment environment) {
    return registry -> {
      SslManagerBundle managers =
          SslManagerBundle.of(
              new KeyManagerFactoryWrapper(new ServerKeys(certificates)),
              new TrustManagerFactoryWrapper(certificates.clients));
      registry.registerBundle(
          GRPC_BUNDLE, SslBundle.of(SslStoreBundle.NONE, null, null, null, managers));
      if (servesHttps(environment)) {
        registry.registerBundle(
            HTTP_BUNDLE,
            bundle(
                certificates.watchPublic(
                    next -> registry.updateBundle(HTTP_BUNDLE, bundle(next)))));
      }
    };
  }

  private static SslBundle bundle(KeyAndCertificate pair) {
    return SslBundle.of(new PemSslStoreBundle(PemSslStore.of(pair.chain(), pair.key()), null));
  }

  private static boolean servesHttps(Environment settings) {
    return isScheduler(settings) && settings.getProperty("server.ssl.enabled", Boolean.class, true);
  }

  private static boolean isScheduler(Environment settings) {
    return "scheduler".equals(settings.getProperty("allot.service"));
  }
}
