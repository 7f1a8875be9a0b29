package dev.allot.scheduler.api.accounts;

import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.ReportServiceGrpc;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.BindableService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Passes calls to the accounting service, in their callers' names. */
@Configuration(proxyBeanMethods = false)
class AccountingForwarders {
  @Bean
  BindableService accountForwarder(ServiceChannels peers, AccountingInterceptor gate) {
    return () -> peers.accounting().forwarding(AccountServiceGrpc.getServiceDescriptor(), gate);
  }

  @Bean
  BindableService awardForwarder(ServiceChannels peers, AccountingInterceptor gate) {
    return () -> peers.accounting().forwarding(AwardServiceGrpc.getServiceDescriptor(), gate);
  }

  @Bean
  BindableService usageForwarder(ServiceChannels peers, AccountingInterceptor gate) {
    return () -> peers.accounting().forwarding(UsageServiceGrpc.getServiceDescriptor(), gate);
  }

  @Bean
  BindableService reportForwarder(ServiceChannels peers, AccountingInterceptor gate) {
    return () -> peers.accounting().forwarding(ReportServiceGrpc.getServiceDescriptor(), gate);
  }
}
