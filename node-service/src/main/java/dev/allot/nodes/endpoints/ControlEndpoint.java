package dev.allot.nodes.endpoints;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.ReadOutputRequest;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.platform.calls.ResponseStream;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** The scheduler's door. */
@GrpcService
class ControlEndpoint extends NodeControlServiceGrpc.NodeControlServiceImplBase {
  private final NodeLeader leader;
  private final OutputRelay relay;

  ControlEndpoint(NodeLeader leader, OutputRelay relay) {
    this.leader = leader;
    this.relay = relay;
  }

  @Override
  public StreamObserver<ControlRequest> control(StreamObserver<ControlResponse> events) {
    return leader.stream(events, NodeTerm::openScheduler);
  }

  @Override
  public void readOutput(ReadOutputRequest request, StreamObserver<ReadOutputResponse> observer) {
    ResponseStream.serve(observer, reader -> relay.read(request.getQuery(), reader));
  }
}
