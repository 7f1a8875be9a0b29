package dev.allot.nodes;

import dev.allot.nodes.core.Timeouts;
import dev.allot.nodes.leader.JdbcNodeStore;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.nodes.output.InspectionRelay;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.DriverOutput;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.platform.Services;
import dev.allot.platform.lease.LeaderConfiguration;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.platform.lease.Leadership;
import java.time.InstantSource;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Keeps the inventory, and drives the nodes. One replica leads and the others stand by. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(NodeSettings.class)
@ConfigurationPropertiesScan("dev.allot.nodes.drivers")
@Import(LeaderConfiguration.class)
public class NodeApplication {
  public static SpringApplicationBuilder application() {
    return Services.application(NodeApplication.class, "nodes");
  }

  public static void main(String[] args) {
    application().run(args);
  }

  @Bean
  NodeLeader leader(
      NodeSettings settings,
      DataSource database,
      InstantSource clock,
      ObjectProvider<Leadership> leadership,
      List<DriverSource> drivers) {
    List<Backend> backends = drivers.stream().flatMap(one -> one.backends().stream()).toList();
    return new NodeLeader(
        epoch ->
            new NodeTerm(
                new Timeouts(settings.nodeTimeout(), settings.completingTimeout()),
                new JdbcNodeStore(database, epoch, backends),
                clock),
        epoch -> leadership.getObject().resign(epoch),
        drivers);
  }

  @Bean
  Leadership leadership(DataSource database, LeaderRoute route, NodeLeader leader) {
    return new Leadership(database, route, leader);
  }

  @Bean
  NodeChecks nodeChecks(NodeLeader leader, LeaderRoute route) {
    return new NodeChecks(leader, route);
  }

  @Bean
  OutputRelay outputRelay(NodeLeader leader, List<DriverOutput> kept) {
    return new OutputRelay(leader, kept);
  }

  @Bean
  InspectionRelay inspectionRelay(NodeLeader leader) {
    return new InspectionRelay(leader);
  }

  @Bean
  NodeGauges nodeGauges(NodeLeader leader) {
    return new NodeGauges(leader);
  }
}
