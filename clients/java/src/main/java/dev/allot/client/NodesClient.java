package dev.allot.client;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.FenceNodeRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.RebootNodeRequest;
import java.util.ArrayList;
import java.util.List;

/** Lists the nodes, and takes them in and out of service. */
public final class NodesClient {
  private static final String PATH = "/v1/nodes";

  private final AllotClient client;

  NodesClient(AllotClient client) {
    this.client = client;
  }

  /** It does its own paging, because the reflection in {@link AllotClient#all} would slow sinfo. */
  public List<Node> list() {
    List<Node> nodes = new ArrayList<>();
    String token = "";
    do {
      String query =
          "?pageSize=5000" + (token.isEmpty() ? "" : "&pageToken=" + HttpTransport.escape(token));
      ListNodesResponse page = client.get(PATH + query, ListNodesResponse.getDefaultInstance());
      nodes.addAll(page.getNodesList());
      token = page.getNextPageToken();
    } while (!token.isEmpty());
    return nodes;
  }

  public Node drain(String node, String reason) {
    return control(node, "drain", DrainNodeRequest.newBuilder().setReason(reason).build());
  }

  /** Drains a node, and ends its jobs as if it had failed. */
  public Node setDown(String node, String reason) {
    return control(
        node, "drain", DrainNodeRequest.newBuilder().setReason(reason).setDown(true).build());
  }

  public Node resume(String node) {
    return control(node, "resume", Empty.getDefaultInstance());
  }

  public Node reboot(String node, String reason) {
    return control(node, "reboot", RebootNodeRequest.newBuilder().setReason(reason).build());
  }

  public Node fence(String node, String reason) {
    return control(node, "fence", FenceNodeRequest.newBuilder().setReason(reason).build());
  }

  public Node update(Node node, List<String> fields) {
    return client.update(AllotClient.path(PATH, node.getName()), node, fields);
  }

  public void delete(String node) {
    client.delete(AllotClient.path(PATH, node));
  }

  public void revokeCertificate(String node) {
    Empty nothing = Empty.getDefaultInstance();
    client.post(AllotClient.path(PATH, node) + ":revoke", nothing, nothing, true);
  }

  private Node control(String node, String verb, Message request) {
    return client.post(
        AllotClient.path(PATH, node) + ":" + verb, request, Node.getDefaultInstance(), true);
  }
}
