package dev.allot.scheduler.api.nodes;

import dev.allot.api.v1.GetStepAccessRequest;
import dev.allot.api.v1.StepAccess;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Passes calls about steps to the node service, so that no credential is ever stored here. */
@GrpcService
class StepForwarder extends StepServiceGrpc.StepServiceImplBase {
  private final ServiceChannel nodes;

  StepForwarder(ServiceChannels peers) {
    this.nodes = peers.nodes();
  }

  @Override
  public void getStepAccess(GetStepAccessRequest request, StreamObserver<StepAccess> observer) {
    Replies.reply(
        observer,
        nodes.forward(StepServiceGrpc::newBlockingStub, stub -> stub.getStepAccess(request)));
  }
}
