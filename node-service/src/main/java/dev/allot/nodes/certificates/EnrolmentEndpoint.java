package dev.allot.nodes.certificates;

import dev.allot.api.internal.v1.EnrolmentServiceGrpc;
import dev.allot.api.internal.v1.JoinRequest;
import dev.allot.api.internal.v1.NodeCertificate;
import dev.allot.api.internal.v1.RenewRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.tls.CertificateSubject;
import dev.allot.platform.auth.tls.Certificates;
import dev.allot.platform.auth.tls.KeyAndCertificate;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import io.grpc.stub.StreamObserver;
import java.security.cert.X509Certificate;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.grpc.server.service.GrpcService;

/** Signs agents' certificates. */
@GrpcService
class EnrolmentEndpoint extends EnrolmentServiceGrpc.EnrolmentServiceImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(EnrolmentEndpoint.class);

  private final Tls tls;
  private final Enrolments enrolments;

  EnrolmentEndpoint(Tls tls, Enrolments enrolments) {
    this.tls = tls;
    this.enrolments = enrolments;
  }

  /** Throws a status where no certificate can be signed. */
  static Certificates signer(Tls tls) {
    Certificates certificates =
        tls.certificates()
            .orElseThrow(
                () ->
                    ApiErrors.precondition(
                        "The node service runs without TLS. Set allot.auth.tls, or give the agent a token from: allot token create NODE --role agent"));
    if (!certificates.canSign()) {
      throw ApiErrors.precondition(
          "The node service lacks the authority's key. Put ca.key beside its ca.crt, or set allot.certificates.authority-key.");
    }
    return certificates;
  }

  @Override
  public void join(JoinRequest request, StreamObserver<NodeCertificate> observer) {
    Certificates signer = signer(tls);
    String token = Caller.current().name();
    String name = Names.name("node", request.getNode());
    switch (enrolments.permission(token, name)) {
      case NOT_NAMED ->
          throw ApiErrors.denied(
              "The join token is not for %s. Check --node, or make one with: allot nodes join-token %<s"
                  .formatted(name));
      case REVOKED_SINCE ->
          throw ApiErrors.denied(
              "%s was revoked or deleted after this join token was made. Make a new one."
                  .formatted(name));
      case GRANTED -> {}
    }
    CertificateSubject.Node node = new CertificateSubject.Node(name, UUID.randomUUID());
    X509Certificate certificate =
        signer.sign(node, SigningRequests.key(request.getSigningRequest()));
    if (!enrolments.join(token, node, certificate)) {
      throw ApiErrors.alreadyExists(
          "%s has joined already, with another key. If it has lost its spool, run \"allot nodes revoke %<s\" and then make a new join token."
              .formatted(name));
    }
    LOG.info("{} has joined.", name);
    reply(observer, signer, certificate);
  }

  @Override
  public void renew(RenewRequest request, StreamObserver<NodeCertificate> observer) {
    Certificates signer = signer(tls);
    CertificateSubject.Node node = CertificateSubject.Node.current().orElseThrow();
    X509Certificate certificate =
        signer.sign(node, SigningRequests.key(request.getSigningRequest()));
    if (!enrolments.renew(node, certificate)) {
      throw Enrolments.revoked(node.name());
    }
    reply(observer, signer, certificate);
  }

  private static void reply(
      StreamObserver<NodeCertificate> observer, Certificates signer, X509Certificate certificate) {
    Replies.reply(
        observer,
        NodeCertificate.newBuilder()
            .setCertificate(KeyAndCertificate.pem(certificate))
            .setAuthorities(signer.authorities())
            .build());
  }
}
