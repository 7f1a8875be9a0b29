package dev.allot.cli.client;

import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import dev.allot.api.v1.CallManagerRequest;
import dev.allot.api.v1.CallManagerResponse;
import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.FenceNodeRequest;
import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.JoinToken;
import dev.allot.api.v1.ListManagersResponse;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.RebootNodeRequest;
import dev.allot.api.v1.Token;
import dev.allot.api.v1.UsageReport;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls about nodes, partitions, usage and tokens. */
public final class Cluster {
  private static final int PAGE_SIZE = 5000;

  private final Shell shell;
  private final Http http;

  public Cluster(Shell shell) {
    this.shell = shell;
    http = new Http(shell.environment());
  }

  public String host() {
    return http.host();
  }

  public List<Node> nodes() {
    List<Node> nodes = new ArrayList<>();
    String token = "";
    do {
      ListNodesResponse page =
          call(
              RetryPolicy.BRIEF,
              "GET",
              "/v1/nodes?pageSize="
                  + PAGE_SIZE
                  + (token.isEmpty() ? "" : "&pageToken=" + Http.escape(token)),
              null,
              ListNodesResponse.getDefaultInstance());
      nodes.addAll(page.getNodesList());
      token = page.getNextPageToken();
    } while (!token.isEmpty());
    return nodes;
  }

  public Node drain(String node, String reason) {
    return control(node, "drain", DrainNodeRequest.newBuilder().setReason(reason).build());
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

  public void deleteNode(String node) {
    call(
        RetryPolicy.AT_MOST_ONCE,
        "DELETE",
        "/v1/nodes/" + Http.step(node),
        null,
        Empty.getDefaultInstance());
  }

  public JoinToken createJoinToken(CreateJoinTokenRequest request) {
    return call(
        RetryPolicy.BRIEF, "POST", "/v1/joinTokens", request, JoinToken.getDefaultInstance());
  }

  public void revokeNode(String node) {
    call(
        RetryPolicy.BRIEF,
        "POST",
        "/v1/nodes/" + Http.step(node) + ":revoke",
        Empty.getDefaultInstance(),
        Empty.getDefaultInstance());
  }

  public Node updateNode(Node node, FieldMask mask) {
    return new Settings(shell)
        .update(Settings.path("/v1/nodes", node.getName()), node, mask.getPathsList());
  }

  public ListPartitionsResponse partitions() {
    return call(
        RetryPolicy.BRIEF,
        "GET",
        "/v1/partitions",
        null,
        ListPartitionsResponse.getDefaultInstance());
  }

  public Partition createPartition(Partition partition) {
    return call(
        RetryPolicy.AT_MOST_ONCE,
        "POST",
        "/v1/partitions",
        partition,
        Partition.getDefaultInstance());
  }

  public Partition updatePartition(Partition partition, FieldMask mask) {
    return new Settings(shell)
        .update(
            Settings.path("/v1/partitions", partition.getName()), partition, mask.getPathsList());
  }

  public void deletePartition(String name) {
    call(
        RetryPolicy.AT_MOST_ONCE,
        "DELETE",
        "/v1/partitions/" + Http.step(name),
        null,
        Empty.getDefaultInstance());
  }

  public ListManagersResponse managers() {
    return call(
        RetryPolicy.BRIEF, "GET", "/v1/managers", null, ListManagersResponse.getDefaultInstance());
  }

  public CallManagerResponse callManager(String name, CallManagerRequest request) {
    return call(
        RetryPolicy.AT_MOST_ONCE,
        "POST",
        "/v1/managers/" + Http.step(name) + ":call",
        request,
        CallManagerResponse.getDefaultInstance());
  }

  public UsageReport usage(GetUsageRequest request) {
    return call(
        RetryPolicy.BRIEF,
        "GET",
        "/v1/usage" + Http.query(request),
        null,
        UsageReport.getDefaultInstance());
  }

  public Token createToken(CreateTokenRequest request) {
    return call(RetryPolicy.BRIEF, "POST", "/v1/tokens", request, Token.getDefaultInstance());
  }

  private Node control(String node, String verb, Message request) {
    return call(
        RetryPolicy.BRIEF,
        "POST",
        "/v1/nodes/" + Http.step(node) + ":" + verb,
        request,
        Node.getDefaultInstance());
  }

  private <T extends Message> T call(
      RetryPolicy retryPolicy, String verb, String target, @Nullable Message request, T prototype) {
    return retryPolicy.call(shell, () -> http.call(verb, target, request, prototype));
  }
}
