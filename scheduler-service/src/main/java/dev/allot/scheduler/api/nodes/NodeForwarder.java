package dev.allot.scheduler.api.nodes;

import com.google.protobuf.Empty;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.FenceNodeRequest;
import dev.allot.api.v1.GetNodeRequest;
import dev.allot.api.v1.GetTopologyRequest;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.RebootNodeRequest;
import dev.allot.api.v1.ResumeNodeRequest;
import dev.allot.api.v1.SetTopologyRequest;
import dev.allot.api.v1.Topology;
import dev.allot.api.v1.UpdateNodeRequest;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.resources.Backend;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.mapping.BackendMessages;
import io.grpc.stub.StreamObserver;
import java.util.Collection;
import java.util.function.Function;
import org.springframework.grpc.server.service.GrpcService;

/**
 * Passes node calls to the node service, and adds the partitions, which only the scheduler knows.
 */
@GrpcService
class NodeForwarder extends NodeServiceGrpc.NodeServiceImplBase {
  private final ServiceChannel nodes;
  private final Leader leader;

  NodeForwarder(ServiceChannels peers, Leader leader) {
    this.nodes = peers.nodes();
    this.leader = leader;
  }

  @Override
  public void getNode(GetNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.getNode(request));
  }

  @Override
  public void listNodes(ListNodesRequest request, StreamObserver<ListNodesResponse> observer) {
    Collection<Partition> partitions = partitions();
    ListNodesResponse.Builder page = forward(stub -> stub.listNodes(request)).toBuilder();
    page.getNodesBuilderList().forEach(node -> addPartitions(node, partitions));
    Replies.reply(observer, page.build());
  }

  @Override
  public void updateNode(UpdateNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.updateNode(request));
  }

  @Override
  public void getTopology(GetTopologyRequest request, StreamObserver<Topology> observer) {
    Replies.reply(observer, forward(stub -> stub.getTopology(request)));
  }

  @Override
  public void setTopology(SetTopologyRequest request, StreamObserver<Topology> observer) {
    Replies.reply(observer, forward(stub -> stub.setTopology(request)));
  }

  @Override
  public void drainNode(DrainNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.drainNode(request));
  }

  @Override
  public void rebootNode(RebootNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.rebootNode(request));
  }

  @Override
  public void resumeNode(ResumeNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.resumeNode(request));
  }

  @Override
  public void fenceNode(FenceNodeRequest request, StreamObserver<Node> observer) {
    replyWithNode(observer, stub -> stub.fenceNode(request));
  }

  @Override
  public void deleteNode(DeleteNodeRequest request, StreamObserver<Empty> observer) {
    Replies.reply(observer, forward(stub -> stub.deleteNode(request)));
  }

  private void replyWithNode(
      StreamObserver<Node> observer, Function<NodeServiceGrpc.NodeServiceBlockingStub, Node> call) {
    Collection<Partition> partitions = partitions();
    Node.Builder node = forward(call).toBuilder();
    addPartitions(node, partitions);
    Replies.reply(observer, node.build());
  }

  private <A> A forward(Function<NodeServiceGrpc.NodeServiceBlockingStub, A> call) {
    return nodes.forward(NodeServiceGrpc::newBlockingStub, call);
  }

  private Collection<Partition> partitions() {
    return leader.snapshot().policy().partitions();
  }

  private static void addPartitions(Node.Builder node, Collection<Partition> partitions) {
    Backend backend = BackendMessages.backend(node.getBackend());
    for (Partition partition : partitions) {
      if (partition.contains(node.getName(), backend)) {
        node.addPartitions(partition.name());
      }
    }
  }
}
