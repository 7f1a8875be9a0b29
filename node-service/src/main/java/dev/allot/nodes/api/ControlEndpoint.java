package dev.allot.nodes.api;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.InspectRunsRequest;
import dev.allot.api.internal.v1.InspectRunsResponse;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.ReadOutputRequest;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.nodes.output.InspectionRelay;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.ResponseStream;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** The calls by which the scheduler sends orders, receives reports and reads output. */
@GrpcService
class ControlEndpoint extends NodeControlServiceGrpc.NodeControlServiceImplBase {
  /** Asking for one order at a time would cost two changes of thread for each. */
  private static final int READ_AHEAD = 16;

  private final NodeLeader leader;
  private final OutputRelay relay;
  private final InspectionRelay inspections;

  ControlEndpoint(NodeLeader leader, OutputRelay relay, InspectionRelay inspections) {
    this.inspections = inspections;
    this.leader = leader;
    this.relay = relay;
  }

  @Override
  public StreamObserver<ControlRequest> control(StreamObserver<ControlResponse> events) {
    StreamObserver<ControlRequest> orders = leader.stream(events, NodeTerm::openScheduler);
    ((ServerCallStreamObserver<ControlResponse>) events).request(READ_AHEAD);
    return orders;
  }

  @Override
  public void readOutput(ReadOutputRequest request, StreamObserver<ReadOutputResponse> observer) {
    ResponseStream.serve(observer, reader -> relay.read(request.getQuery(), reader));
  }

  @Override
  public void inspectRuns(
      InspectRunsRequest request, StreamObserver<InspectRunsResponse> observer) {
    Replies.reply(observer, inspections.inspect(request.getInspectionsList()));
  }
}
