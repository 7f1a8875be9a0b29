package dev.allot.scheduler.accounts;

import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.scheduler.peers.Peers;
import io.grpc.BindableService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Passes calls to the accounting service, in their callers' names. */
@Configuration(proxyBeanMethods = false)
class AccountingForwarders {
  @Bean
  BindableService accountForwarder(Peers peers, AccountingGate gate) {
    return () -> peers.accounting().forwarding(AccountServiceGrpc.getServiceDescriptor(), gate);
  }

  @Bean
  BindableService awardForwarder(Peers peers, AccountingGate gate) {
    return () -> peers.accounting().forwarding(AwardServiceGrpc.getServiceDescriptor(), gate);
  }

  @Bean
  BindableService usageForwarder(Peers peers, AccountingGate gate) {
    return () -> peers.accounting().forwarding(UsageServiceGrpc.getServiceDescriptor(), gate);
  }
}
