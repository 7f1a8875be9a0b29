package dev.allot.nodes.endpoints;

import com.google.protobuf.Empty;
import dev.allot.api.internal.v1.NoteRevocationsRequest;
import dev.allot.api.internal.v1.RevocationServiceGrpc;
import dev.allot.platform.auth.InnerDoor;
import dev.allot.platform.calls.Replies;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Learns from the scheduler which agents' tokens were revoked. */
@GrpcService
class RevocationEndpoint extends RevocationServiceGrpc.RevocationServiceImplBase {
  private final InnerDoor door;

  RevocationEndpoint(InnerDoor door) {
    this.door = door;
  }

  @Override
  public void noteRevocations(NoteRevocationsRequest request, StreamObserver<Empty> observer) {
    door.revoke(request.getTokenIdsList());
    Replies.reply(observer, Empty.getDefaultInstance());
  }
}
