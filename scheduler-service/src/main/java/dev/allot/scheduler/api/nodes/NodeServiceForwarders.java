package dev.allot.scheduler.api.nodes;

import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.ManagerServiceGrpc;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.BindableService;
import java.time.InstantSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Forwards calls to the node service, in their callers' names. */
@Configuration(proxyBeanMethods = false)
class NodeServiceForwarders {
  private static final ServiceChannel.Gate UNCHANGED = (request, _, call) -> call.apply(request);

  /**
   * Adds each node's partitions, reservation and planned starts to the answers, because only the
   * scheduler knows them.
   */
  @Bean
  BindableService nodeForwarder(ServiceChannels peers, Leader leader, InstantSource clock) {
    return () ->
        peers
            .nodes()
            .forwarding(
                NodeServiceGrpc.getServiceDescriptor(),
                (request, _, call) -> {
                  // Asked first, so that nothing is changed by a call that then fails for lack of a
                  // leader.
                  NodeContext context = new NodeContext(leader.snapshot(), clock.millis());
                  return switch (call.apply(request)) {
                    case Node node -> context.addTo(node);
                    case ListNodesResponse page ->
                        page.toBuilder()
                            .clearNodes()
                            .addAllNodes(page.getNodesList().stream().map(context::addTo).toList())
                            .build();
                    case Object other -> other;
                  };
                });
  }

  @Bean
  BindableService stepForwarder(ServiceChannels peers) {
    return () -> peers.nodes().forwarding(StepServiceGrpc.getServiceDescriptor(), UNCHANGED);
  }

  @Bean
  BindableService managerForwarder(ServiceChannels peers) {
    return () -> peers.nodes().forwarding(ManagerServiceGrpc.getServiceDescriptor(), UNCHANGED);
  }
}
