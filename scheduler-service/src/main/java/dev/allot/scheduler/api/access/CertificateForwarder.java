package dev.allot.scheduler.api.access;

import com.google.common.base.Ascii;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.JoinToken;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.scheduler.auth.TokenRecords;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.BindableService;
import java.time.Instant;
import java.time.InstantSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Forwards calls about nodes' certificates to the node service, with the caller's own token. It
 * records each new join token, so that the token can be revoked by its id, or together with the
 * token that made it.
 */
@Configuration(proxyBeanMethods = false)
class CertificateForwarder {
  @Bean
  BindableService certificateService(
      ServiceChannels peers, TokenRecords records, InstantSource clock) {
    return () ->
        peers
            .nodes()
            .forwarding(
                CertificateServiceGrpc.getServiceDescriptor(),
                (request, _, call) -> {
                  Object answer = call.apply(request);
                  if (request instanceof CreateJoinTokenRequest asked
                      && answer instanceof JoinToken made) {
                    records.add(
                        bearer(asked, made, clock.millis()),
                        Caller.current().name(),
                        clock.millis());
                  }
                  return answer;
                });
  }

  private static Caller bearer(CreateJoinTokenRequest asked, JoinToken made, long nowMillis) {
    return new Caller(
        Ascii.truncate(asked.getNodes(), 64, "..."),
        Role.ROLE_JOIN,
        Instant.ofEpochMilli(Timestamps.toMillis(made.getExpireTime())),
        new Credential(
            CredentialKind.CREDENTIAL_KIND_API,
            made.getId(),
            nowMillis,
            Caller.current().credential().lineage(),
            ""));
  }
}
