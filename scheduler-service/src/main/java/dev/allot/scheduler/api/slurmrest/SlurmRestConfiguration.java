package dev.allot.scheduler.api.slurmrest;

import dev.allot.platform.limits.MemoryBudget;
import io.grpc.Channel;
import java.time.InstantSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

/** Puts slurmrestd's routes on the HTTP port, beside Allot's own. */
@Configuration(proxyBeanMethods = false)
class SlurmRestConfiguration {
  @Bean
  FilterRegistrationBean<SlurmRestFilter> slurmRestFilter(
      @Qualifier("publicApiChannel") Channel channel, MemoryBudget memory, InstantSource clock) {
    FilterRegistrationBean<SlurmRestFilter> registration =
        new FilterRegistrationBean<>(new SlurmRestFilter(channel, memory, clock));
    registration.addUrlPatterns("/slurm/*", "/slurmdb/*");
    // After the filter that measures requests, and before any that would read a body as a form.
    registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 2);
    return registration;
  }
}
