package dev.allot.scheduler.nodes;

import dev.allot.api.v1.GetStepAccessRequest;
import dev.allot.api.v1.StepAccess;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.platform.calls.Replies;
import dev.allot.scheduler.peers.Peer;
import dev.allot.scheduler.peers.Peers;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Passes calls about steps to the node service, so that no credential is ever stored here. */
@GrpcService
class StepForwarder extends StepServiceGrpc.StepServiceImplBase {
  private final Peer nodes;

  StepForwarder(Peers peers) {
    this.nodes = peers.nodes();
  }

  @Override
  public void getStepAccess(GetStepAccessRequest request, StreamObserver<StepAccess> observer) {
    Replies.reply(
        observer,
        nodes.forward(StepServiceGrpc::newBlockingStub, stub -> stub.getStepAccess(request)));
  }
}
