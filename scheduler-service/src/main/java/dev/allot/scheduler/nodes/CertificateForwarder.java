package dev.allot.scheduler.nodes;

import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.scheduler.peers.Peers;
import io.grpc.BindableService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Passes calls about nodes' certificates to the node service, with their callers' own tokens. */
@Configuration(proxyBeanMethods = false)
class CertificateForwarder {
  @Bean
  BindableService certificateService(Peers peers) {
    return () ->
        peers
            .nodes()
            .forwarding(CertificateServiceGrpc.getServiceDescriptor(), (_, _, call) -> call.get());
  }
}
