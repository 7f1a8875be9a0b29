package dev.allot.nodes.api;

import com.google.protobuf.Empty;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.FenceNodeRequest;
import dev.allot.api.v1.GetNodeRequest;
import dev.allot.api.v1.GetTopologyRequest;
import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.ListNodeEventsResponse;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.RebootNodeRequest;
import dev.allot.api.v1.ResumeNodeRequest;
import dev.allot.api.v1.SetTopologyRequest;
import dev.allot.api.v1.Topology;
import dev.allot.api.v1.UpdateNodeRequest;
import dev.allot.nodes.core.NodeOperations;
import dev.allot.nodes.core.TopologyWarnings;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.topology.TopologyChecks;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.springframework.grpc.server.service.GrpcService;

/** The public calls about nodes, which the scheduler forwards in the caller's name. */
@GrpcService
class NodeEndpoint extends NodeServiceGrpc.NodeServiceImplBase {
  /** Under gRPC's default limit on a message, which the scheduler's stream has. */
  private static final int MAX_TOPOLOGY_BYTES = 3 << 20;

  private final NodeLeader leader;
  private final NodeEvents events;

  NodeEndpoint(NodeLeader leader, NodeEvents events) {
    this.events = events;
    this.leader = leader;
  }

  @Override
  public void getNode(GetNodeRequest request, StreamObserver<Node> observer) {
    answer(observer, nodes -> nodes.get(request.getName()));
  }

  @Override
  public void listNodes(ListNodesRequest request, StreamObserver<ListNodesResponse> observer) {
    int size = Pages.size(request.getPageSize());
    String after = Pages.lastKey(request.getPageToken(), name -> name).orElse("");
    List<Node> found = leader.call(term -> term.operations().list(after, size + 1));
    ListNodesResponse.Builder page =
        ListNodesResponse.newBuilder().addAllNodes(found.subList(0, Math.min(size, found.size())));
    if (found.size() > size) {
      page.setNextPageToken(Pages.token(found.get(size - 1).getName()));
    }
    Replies.reply(observer, page.build());
  }

  @Override
  public void listNodeEvents(
      ListNodeEventsRequest request, StreamObserver<ListNodeEventsResponse> observer) {
    Replies.reply(observer, events.list(request));
  }

  @Override
  public void updateNode(UpdateNodeRequest request, StreamObserver<Node> observer) {
    answer(observer, nodes -> nodes.update(request.getNode(), request.getUpdateMask()));
  }

  @Override
  public void getTopology(GetTopologyRequest request, StreamObserver<Topology> observer) {
    replyWithTopology(observer, leader.call(term -> term.operations().topology()));
  }

  @Override
  public void setTopology(SetTopologyRequest request, StreamObserver<Topology> observer) {
    Topology topology = checked(request.getTopology());
    leader.run(term -> term.operations().setTopology(topology));
    replyWithTopology(observer, topology);
  }

  @Override
  public void drainNode(DrainNodeRequest request, StreamObserver<Node> observer) {
    String user = Caller.current().name();
    answer(
        observer,
        nodes ->
            request.getDown()
                ? nodes.setDown(request.getName(), request.getReason(), user)
                : nodes.drain(request.getName(), request.getReason(), user));
  }

  @Override
  public void rebootNode(RebootNodeRequest request, StreamObserver<Node> observer) {
    String user = Caller.current().name();
    answer(observer, nodes -> nodes.reboot(request.getName(), request.getReason(), user));
  }

  @Override
  public void resumeNode(ResumeNodeRequest request, StreamObserver<Node> observer) {
    answer(observer, nodes -> nodes.resume(request.getName()));
  }

  @Override
  public void fenceNode(FenceNodeRequest request, StreamObserver<Node> observer) {
    String user = Caller.current().name();
    answer(observer, nodes -> nodes.fence(request.getName(), request.getReason(), user));
  }

  @Override
  public void deleteNode(DeleteNodeRequest request, StreamObserver<Empty> observer) {
    leader.run(
        term -> {
          term.operations().delete(request.getName());
          term.expel(request.getName(), ApiErrors.unavailable("The node was deleted."));
        });
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private static Topology checked(Topology given) {
    if (given.getSerializedSize() > MAX_TOPOLOGY_BYTES) {
      throw ApiErrors.invalid(
          "topology", "is over 3 MiB. Write its nodes as ranges, such as n[1-64].");
    }
    try {
      return TopologyChecks.checked(given);
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("topology", String.valueOf(e.getMessage()));
    }
  }

  /** Host lists are expanded here, where no heartbeat waits for it. */
  private void replyWithTopology(StreamObserver<Topology> observer, Topology topology) {
    Set<String> nodes = leader.call(term -> term.operations().names());
    Replies.reply(observer, TopologyWarnings.added(topology, nodes));
  }

  private void answer(StreamObserver<Node> observer, Function<NodeOperations, Node> operation) {
    Replies.reply(observer, leader.call(term -> operation.apply(term.operations())));
  }
}
