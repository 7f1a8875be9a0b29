package dev.allot.nodes.certificates;

import com.google.protobuf.Empty;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.CertificateServiceGrpc;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.JoinToken;
import dev.allot.api.v1.RevokeNodeRequest;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.tls.Certificates;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.grpc.server.service.GrpcService;

/** The administrators' calls about certificates, which the scheduler forwards. */
@GrpcService
class CertificateEndpoint extends CertificateServiceGrpc.CertificateServiceImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateEndpoint.class);
  private static final long USUAL_SECONDS = Duration.ofHours(1).toSeconds();
  private static final long MAX_SECONDS = Duration.ofDays(7).toSeconds();
  private static final int MAX_NODES = 20_000;

  private final Tls tls;
  private final Enrolments enrolments;
  private final NodeLeader leader;
  private final InstantSource clock;

  CertificateEndpoint(Tls tls, Enrolments enrolments, NodeLeader leader, InstantSource clock) {
    this.tls = tls;
    this.enrolments = enrolments;
    this.leader = leader;
    this.clock = clock;
  }

  @Override
  public void createJoinToken(CreateJoinTokenRequest request, StreamObserver<JoinToken> observer) {
    Certificates _ = EnrolmentEndpoint.signer(tls);
    long seconds =
        request.hasLifetime() ? Times.seconds("lifetime", request.getLifetime()) : USUAL_SECONDS;
    if (seconds < 1 || seconds > MAX_SECONDS) {
      throw ApiErrors.invalid("lifetime", "is out of range. Give a second to 7 days.");
    }
    Instant expires = clock.instant().plusSeconds(seconds);
    String token = NodeAuthenticator.newJoinToken();
    enrolments.addToken(
        NodeAuthenticator.hash(token), names(request.getNodes()), Caller.current().name(), expires);
    Replies.reply(
        observer,
        JoinToken.newBuilder()
            .setToken(token)
            .setId(NodeAuthenticator.id(token))
            .setExpireTime(Timestamps.fromMillis(expires.toEpochMilli()))
            .build());
  }

  @Override
  public void revokeNode(RevokeNodeRequest request, StreamObserver<Empty> observer) {
    String name = Names.name("name", request.getName());
    if (tls.certificates().isEmpty() || !enrolments.revoke(name)) {
      throw ApiErrors.notFound(
          name + " has no certificate. Only a node that joined a cluster with TLS has one.");
    }
    LOG.info("{} revoked the certificate of {}.", Caller.current().name(), name);
    leader.run(term -> term.expel(name, Enrolments.revoked(name)));
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private static List<String> names(String list) {
    try {
      List<String> names = HostList.expand(list);
      if (names.isEmpty() || names.size() > MAX_NODES) {
        throw ApiErrors.invalid(
            "nodes", "has %,d names. Give 1 to %,d.".formatted(names.size(), MAX_NODES));
      }
      return names.stream().map(name -> Names.name("nodes", name)).toList();
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("nodes", String.valueOf(e.getMessage()));
    }
  }
}
