package dev.allot.nodes.endpoints;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.platform.auth.Caller;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** The agents' door. */
@GrpcService
class AgentEndpoint extends AgentServiceGrpc.AgentServiceImplBase {
  private final NodeLeader leader;
  private final OutputRelay relay;

  AgentEndpoint(NodeLeader leader, OutputRelay relay) {
    this.leader = leader;
    this.relay = relay;
  }

  @Override
  public StreamObserver<AttachRequest> attach(StreamObserver<AttachResponse> orders) {
    String node = Caller.current().name();
    return leader.stream(orders, (term, link) -> term.openAgent(node, link));
  }

  @Override
  public StreamObserver<SendOutputRequest> sendOutput(StreamObserver<SendOutputResponse> answer) {
    return relay.receive(Caller.current().name(), answer);
  }
}
