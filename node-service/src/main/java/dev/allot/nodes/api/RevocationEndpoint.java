package dev.allot.nodes.api;

import com.google.protobuf.Empty;
import dev.allot.api.internal.v1.NoteRevocationsRequest;
import dev.allot.api.internal.v1.RevocationServiceGrpc;
import dev.allot.nodes.certificates.Revocations;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Learns from the scheduler which tokens of agents, or for joining, were revoked. */
@GrpcService
class RevocationEndpoint extends RevocationServiceGrpc.RevocationServiceImplBase {
  private final Revocations revocations;

  RevocationEndpoint(Revocations revocations) {
    this.revocations = revocations;
  }

  @Override
  public void noteRevocations(NoteRevocationsRequest request, StreamObserver<Empty> observer) {
    revocations.add(request.getTokenIdsList());
    Replies.reply(observer, Empty.getDefaultInstance());
  }
}
