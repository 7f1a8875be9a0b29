package dev.allot.nodes.api;

import static dev.allot.nodes.Messages.hello;
import static dev.allot.nodes.Messages.put;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.started;
import static dev.allot.nodes.Messages.synced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputRequest;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.Role;
import dev.allot.nodes.MemoryNodeStore;
import dev.allot.nodes.core.Timeouts;
import dev.allot.nodes.drivers.agents.AgentEndpoint;
import dev.allot.nodes.drivers.agents.AgentSource;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.leader.NodeTerm;
import dev.allot.nodes.output.InspectionRelay;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.InternalAuthenticator;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.platform.auth.TokenVerifier;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.BlockingClientCall;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.grpc.server.exception.GrpcExceptionHandlerInterceptor;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** The three services over real gRPC and real tokens, with the inventory in memory. */
@Timeout(120)
class EndpointsTest {
  @TempDir static Path keys;

  private final MemoryNodeStore store = new MemoryNodeStore();
  private final BlockingQueue<Long> resignations = new LinkedBlockingQueue<>();
  private final NodeLeader leader =
      new NodeLeader(
          _ ->
              new NodeTerm(
                  new Timeouts(Duration.ofMinutes(5), Duration.ofMinutes(10)),
                  store,
                  InstantSource.system()),
          resignations::add,
          List.of(new AgentSource(InstantSource.system())));
  private TokenSigner signer;
  private Server server;
  private ManagedChannel channel;
  private BlockingClientCall<ControlRequest, ControlResponse> scheduler;

  @BeforeEach
  void lead() throws Exception {
    signer = new TokenSigner(Keys.createIfAbsent(keys));
    OutputRelay relay = new OutputRelay(leader, List.of());
    InspectionRelay inspections = new InspectionRelay(leader);
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
            .addService(new AgentEndpoint(leader, relay, inspections, _ -> {}))
            .addService(new ControlEndpoint(leader, relay, inspections))
            .addService(new NodeEndpoint(leader, new NodeEvents(new SimpleDriverDataSource())))
            .intercept(new GrpcExceptionHandlerInterceptor(ApiErrors::toStatus))
            .intercept(
                new AuthInterceptor(
                    new InternalAuthenticator(
                        new TokenVerifier(
                            Map.of(signer.keyId(), Keys.readPublic(keys)), InstantSource.system())),
                    new TaskRunner()))
            .build()
            .start();
    channel =
        ManagedChannelBuilder.forAddress("127.0.0.1", server.getPort()).usePlaintext().build();
    leader.termBegan(1);
    Awaitility.await().ignoreExceptions().until(() -> leader.call(_ -> true));
    scheduler = control().control();
    scheduler.write(synced(1));
    assertThat(scheduler.read().hasSynced()).isTrue();
  }

  @AfterEach
  void stop() {
    channel.shutdownNow();
    server.shutdownNow();
    leader.close();
  }

  @Test
  void aRunGoesDownAndItsReportComesUp() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach("n1");

    scheduler.write(put(1, run(1, "n1")));
    assertThat(agent.read().getPut()).isEqualTo(run(1, "n1"));
    agent.write(say(started(1)));
    assertThat(scheduler.read().getReport()).isEqualTo(started(1));
    agent.cancel("The agent was killed.", null);

    assertThat(scheduler.read().getNode().getUnavailableReason()).isEqualTo("Not responding");
  }

  @Test
  void listsInPagesAndDrainsInTheCallersName() throws Exception {
    for (String node : List.of("b", "c", "a")) {
      attach(node);
    }
    ListNodesRequest.Builder list = ListNodesRequest.newBuilder().setPageSize(2);
    DrainNodeRequest.Builder drain = DrainNodeRequest.newBuilder().setName("a");

    ListNodesResponse first = nodes().listNodes(list.build());
    ListNodesResponse last = nodes().listNodes(list.setPageToken(first.getNextPageToken()).build());

    assertThat(first.getNodesList()).extracting(Node::getName).containsExactly("a", "b");
    assertThat(last.getNodesList()).extracting(Node::getName).containsExactly("c");
    assertThat(last.getNextPageToken()).isEmpty();
    for (String bad : List.of(" ", "two\nlines", "x".repeat(1025))) {
      assertThatThrownBy(() -> nodes().drainNode(drain.setReason(bad).build()))
          .hasMessageStartingWith("INVALID_ARGUMENT: reason");
    }
    assertThat(nodes().drainNode(drain.setReason("fan").build()).getDrain().getUser())
        .isEqualTo("admin");
  }

  @Test
  void aStandbyClosesItsStreamsAndIsUnavailable() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach("n1");

    leader.termEnded();

    assertThatThrownBy(agent::read).hasMessageStartingWith("UNAVAILABLE");
    assertThatThrownBy(scheduler::read).hasMessageStartingWith("UNAVAILABLE");
    assertThatThrownBy(() -> attach("n1")).hasMessageStartingWith("UNAVAILABLE");
    assertThatThrownBy(() -> nodes().listNodes(ListNodesRequest.getDefaultInstance()))
        .hasMessageStartingWith("UNAVAILABLE");
  }

  @Test
  void aFailedWriteEndsTheTerm() throws Exception {
    attach("n1");
    store.broken = true;
    DrainNodeRequest drain = DrainNodeRequest.newBuilder().setName("n1").setReason("fan").build();

    assertThatThrownBy(() -> nodes().drainNode(drain)).hasMessageStartingWith("UNAVAILABLE");

    assertThat(resignations).containsExactly(1L);
    assertThatThrownBy(scheduler::read).hasMessageStartingWith("UNAVAILABLE");
  }

  @Test
  void outputFlowsNoFasterThanItIsRead() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach("n1");
    BlockingClientCall<?, ReadOutputResponse> reader = read("n1");
    BlockingClientCall<SendOutputRequest, SendOutputResponse> sender = send("n1", agent.read());
    SendOutputRequest chunk =
        SendOutputRequest.newBuilder().setData(ByteString.copyFrom(new byte[64 << 10])).build();
    AtomicInteger chunks = new AtomicInteger();

    assertThatThrownBy(
            () -> {
              while (chunks.get() < 2000 && sender.write(chunk, 500, TimeUnit.MILLISECONDS)) {
                chunks.incrementAndGet();
              }
            })
        .isInstanceOf(TimeoutException.class);
    sender.halfClose();

    long bytes = 0;
    while (reader.hasNext()) {
      bytes += reader.read().getData().size();
    }
    assertThat(bytes).isEqualTo(chunks.get() * (64L << 10));
  }

  @Test
  void aReaderHearsWhyAFileCannotBeSent() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach("n1");
    BlockingClientCall<?, ReadOutputResponse> reader = read("n1");
    AttachResponse order = agent.read();

    assertThatThrownBy(send("n2", order)::read).hasMessageStartingWith("NOT_FOUND");
    send("n1", order).write(SendOutputRequest.newBuilder().setFailure("No such file.").build());

    assertThatThrownBy(reader::read).hasMessage("FAILED_PRECONDITION: No such file.");
  }

  @Test
  void aReaderThatLeavesStopsTheSender() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach("n1");
    BlockingClientCall<?, ReadOutputResponse> reader = read("n1");
    BlockingClientCall<SendOutputRequest, SendOutputResponse> sender = send("n1", agent.read());
    sender.write(SendOutputRequest.newBuilder().setData(ByteString.copyFromUtf8("a")).build());
    assertThat(reader.read().getData().toStringUtf8()).isEqualTo("a");

    reader.cancel("Enough.", null);

    assertThatThrownBy(sender::read).hasMessageStartingWith("CANCELLED");
  }

  private BlockingClientCall<AttachRequest, AttachResponse> attach(String node) throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = agentOf(node).attach();
    agent.write(say(hello(node)));
    assertThat(agent.read().hasWelcome()).isTrue();
    assertThat(scheduler.read().getNode().getName()).isEqualTo(node);
    return agent;
  }

  private BlockingClientCall<?, ReadOutputResponse> read(String node) throws Exception {
    OutputQuery.Builder query = OutputQuery.newBuilder().setNode(node).setPath("/out");
    return control().readOutput(ReadOutputRequest.newBuilder().setQuery(query).build());
  }

  private BlockingClientCall<SendOutputRequest, SendOutputResponse> send(
      String node, AttachResponse order) throws Exception {
    BlockingClientCall<SendOutputRequest, SendOutputResponse> sender = agentOf(node).sendOutput();
    String transfer = order.getOpenOutput().getTransferId();
    sender.write(SendOutputRequest.newBuilder().setTransferId(transfer).build());
    return sender;
  }

  private AgentServiceGrpc.AgentServiceBlockingV2Stub agentOf(String node) {
    return AgentServiceGrpc.newBlockingV2Stub(channel)
        .withCallCredentials(token(node, Role.ROLE_AGENT));
  }

  private NodeControlServiceGrpc.NodeControlServiceBlockingV2Stub control() {
    return NodeControlServiceGrpc.newBlockingV2Stub(channel)
        .withCallCredentials(token("scheduler", Role.ROLE_SERVICE));
  }

  private NodeServiceGrpc.NodeServiceBlockingV2Stub nodes() {
    return NodeServiceGrpc.newBlockingV2Stub(channel)
        .withCallCredentials(token("admin", Role.ROLE_ADMINISTRATOR));
  }

  private BearerToken token(String name, Role role) {
    Caller caller = new Caller(name, role, Instant.now().plusSeconds(3600));
    String token =
        caller.isClient() ? signer.signForwarded(caller) : signer.sign(UUID.randomUUID(), caller);
    return new BearerToken(() -> token);
  }
}
