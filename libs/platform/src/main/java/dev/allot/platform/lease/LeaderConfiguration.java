package dev.allot.platform.lease;

import com.google.common.net.InetAddresses;
import dev.allot.platform.auth.tls.Tls;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.grpc.server.GlobalServerInterceptor;

/** The beans that let a service with one leader be called through any replica. */
@Configuration(proxyBeanMethods = false)
public class LeaderConfiguration {
  /** Before authentication, because only the leader can check a job's token. */
  @Bean
  @GlobalServerInterceptor
  @Order(1)
  LeaderRoute leaderRoute(Environment settings, Tls tls) throws UnknownHostException {
    InetAddress host =
        InetAddress.getByName(
            settings.getProperty(
                "allot.replica-host", settings.getRequiredProperty("server.address")));
    String address =
        InetAddresses.toUriString(host.isAnyLocalAddress() ? InetAddress.getLocalHost() : host)
            + ":"
            + settings.getRequiredProperty("spring.grpc.server.port");
    return new LeaderRoute(address, leader -> tls.dialReplica(leader).build());
  }

  @Bean
  HealthIndicator leadHealthIndicator(LeaderRoute route) {
    return () -> (route.knowsLeader() ? Health.up() : Health.outOfService()).build();
  }
}
