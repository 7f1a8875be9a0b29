package dev.allot.scheduler.api.nodes;

import dev.allot.api.v1.ManagerServiceGrpc;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.BindableService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Passes calls about managers to the node service, in their callers' names. */
@Configuration(proxyBeanMethods = false)
class ManagerForwarder {
  @Bean
  BindableService managerService(ServiceChannels peers) {
    return () ->
        peers
            .nodes()
            .forwarding(
                ManagerServiceGrpc.getServiceDescriptor(),
                (request, _, call) -> call.apply(request));
  }
}
